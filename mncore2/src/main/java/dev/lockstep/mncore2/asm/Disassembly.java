package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Diagnostic;
import java.util.List;

/**
 * Machine words turned back into VSM.
 *
 * @param text a program that assembles to the same words
 * @param warnings the words for which that fails, because they have bits that no VSM line gives
 */
public record Disassembly(String text, List<Diagnostic> warnings) {}
