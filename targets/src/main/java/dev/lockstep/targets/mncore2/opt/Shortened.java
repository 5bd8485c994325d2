package dev.lockstep.targets.mncore2.opt;

import org.jspecify.annotations.Nullable;

/**
 * What {@link Shortener} made of a program.
 *
 * @param before its lines as given, in which nops may have been missing
 * @param wasLegal whether the assembler took it as given
 * @param races whether it uses what an MV moves with no wait, which on hardware depends on timing
 * @param obstacle why its instructions could not be moved, if so
 */
public record Shortened(
    String text,
    int before,
    int after,
    boolean wasLegal,
    boolean races,
    @Nullable String obstacle) {}
