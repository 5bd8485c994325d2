package dev.lockstep.vc4.check;

import dev.lockstep.core.Diagnostic;

/**
 * A broken rule.
 *
 * @param index the word that breaks it, or -1 for the program as a whole
 * @param cause the earlier word that it follows too closely, or -1
 */
public record Breach(int index, int cause, Diagnostic diagnostic) {}
