package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Twins;

/**
 * Puts what a {@link Setting} says into a kernel. Ids are by axis afterwards, and sizes still by
 * dimension.
 */
final class Specializing extends Twins {
  private final Setting setting;

  Specializing(Kernel kernel, Setting setting) {
    super(kernel, Arithmetic.IEEE, setting.twins());
    this.setting = setting;
  }

  @Override
  protected Value leaf(Value old) {
    int dimension = old.number();
    long most = (1L << setting.idBits()) - 1;
    return switch (old.op()) {
      case LOCAL_SIZE -> out.constant(Type.I32, setting.group().get(dimension));
      case LOCAL_ID ->
          bounded(old, setting.swapped(dimension), setting.group().get(dimension) - 1L);
      case GROUP_ID ->
          bounded(old, setting.swapped(dimension), most / setting.group().get(dimension));
      case GLOBAL_ID -> bounded(old, setting.swapped(dimension), most);
      case GLOBAL_SIZE, GLOBAL_OFFSET -> bounded(old, dimension, most);
      default -> super.leaf(old);
    };
  }

  private Value bounded(Value old, int number, long most) {
    Value leaf = most == 0 ? out.constant(Type.I32, 0) : out.leaf(old.op(), Type.I32, number);
    leaf.narrow(Range.between(0, most));
    return leaf;
  }
}
