package dev.lockstep.studio.debug;

import dev.lockstep.core.Traceable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A program that is loaded and has not run, with what is known about it.
 *
 * @param output gives the lines that it prints, if it can print
 */
public record Debuggee(
    Traceable machine,
    Display display,
    List<ArrayView> arrays,
    @Nullable Supplier<List<String>> output) {}
