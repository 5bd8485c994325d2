package dev.lockstep.mncore2.isa;

/**
 * {@code d set}: fills memory.
 *
 * @param payload long words; an access of one word takes the upper half of one
 */
public record DebugSet(String asmLine, DebugRange range, long[] payload) implements Statement {}
