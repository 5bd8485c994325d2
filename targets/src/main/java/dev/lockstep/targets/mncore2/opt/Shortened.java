package dev.lockstep.targets.mncore2.opt;

import org.jspecify.annotations.Nullable;

/**
 * What {@link Shortener} made of a program.
 *
 * @param before its lines as given, in which nops may have been missing
 * @param wasLegal whether the assembler took it as given
 * @param obstacle why its instructions could not be moved, if so
 */
public record Shortened(
    String text, int before, int after, boolean wasLegal, @Nullable String obstacle) {}
