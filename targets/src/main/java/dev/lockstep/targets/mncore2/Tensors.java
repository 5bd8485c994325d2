package dev.lockstep.targets.mncore2;

import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.tensor.Placement;
import java.util.Collections;
import java.util.List;

/** Where a kernel's inputs and outputs lie on the chip, and how far each output may be off. */
public record Tensors(List<Placement> inputs, List<Placement> outputs, List<Tolerance> tolerances) {
  /** Gives every output the same absolute tolerance. */
  public Tensors(List<Placement> inputs, List<Placement> outputs, double tolerance) {
    this(inputs, outputs, Collections.nCopies(outputs.size(), new Tolerance(tolerance, 0)));
  }

  /** Takes them from a testcase's headers. */
  public static Tensors of(Testcase testcase) {
    return new Tensors(
        testcase.inputPlacements(), testcase.outputPlacements(), testcase.tolerances());
  }
}
