package dev.lockstep.vc4.check;

import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import java.util.List;

/**
 * What can be said of a program without running it.
 *
 * @param diagnostics the assembler's warnings, then what the checker finds
 * @param unfollowed the branches with computed targets, of which some may not have been found
 */
public record Findings(List<Diagnostic> diagnostics, int words, List<Span> unfollowed)
    implements CheckResult {}
