package dev.lockstep.measure.ulp;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.EmulatedDevice;

/**
 * The floats that a device has. A machine with no subnormals or no NaN is not judged on inputs or
 * true values that are such.
 */
record Domain(Precision precision, boolean hasSubnormals, boolean hasNan) {
  /** Asks an emulated machine's arithmetic. */
  static Domain of(Device device, Precision precision) {
    Arithmetic arithmetic =
        device instanceof EmulatedDevice machine ? machine.arithmetic() : Arithmetic.IEEE;
    long nan = Type.F32.encode(Double.NaN);
    return new Domain(
        precision,
        arithmetic.apply(Op.ADD, Type.F32, Type.F32, 1, 1, 0) == 2,
        arithmetic.apply(Op.NE, Type.BOOL, Type.F32, nan, nan, 0) == 1);
  }

  boolean has(double value) {
    return Double.isNaN(value)
        ? hasNan
        : hasSubnormals || value == 0 || Math.abs(value) >= precision.smallestNormal();
  }

  boolean covers(Sample sample) {
    return has(sample.x()) && has(sample.y()) && has(sample.expected());
  }
}
