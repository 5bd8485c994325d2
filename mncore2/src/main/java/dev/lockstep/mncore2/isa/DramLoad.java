package dev.lockstep.mncore2.isa;

/** {@code r}: fills one group's DRAM with long words. */
public record DramLoad(String asmLine, int group, int address, long[] payload)
    implements Statement {}
