package dev.lockstep.mncore2.isa;

import org.jspecify.annotations.Nullable;

/**
 * {@code d get}: dumps memory.
 *
 * @param shownAs the floats to show, or null to show each long word in several ways
 */
public record DebugGet(String asmLine, DebugRange range, @Nullable Precision shownAs)
    implements Statement {}
