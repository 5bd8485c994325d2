package dev.lockstep.compiler.ir;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Checks that IR is well formed: each value is made once, used where it is visible, and of the
 * right type.
 */
public final class Verifier {
  private final BitSet made = new BitSet();
  private final BitSet visible = new BitSet();

  private Verifier() {}

  /**
   * Returns the kernel.
   *
   * @throws IllegalStateException if a pass has broken it
   */
  public static Kernel verify(Kernel kernel) {
    new Verifier().region(kernel.body(), List.of(), List.of());
    return kernel;
  }

  private void region(Region region, List<Value> given, List<Value> handedBack) {
    List<Value> own = new ArrayList<>(given);
    define(given, region);
    for (Node node : region.nodes()) {
      node.inputs().forEach(this::use);
      check(node);
      define(node.results(), region);
      own.addAll(node.results());
    }
    region.yields().forEach(this::use);
    handedBack.forEach(this::use);
    own.forEach(value -> visible.clear(value.id()));
  }

  private void define(List<Value> values, Region region) {
    for (Value value : values) {
      require(
          !made.get(value.id()) && value.depth() == region.depth(),
          value + " is made twice, or at another depth");
      made.set(value.id());
      visible.set(value.id());
    }
  }

  private void use(Value value) {
    require(value.isLeaf() || visible.get(value.id()), value + " is not visible where it is used");
  }

  private void check(Node node) {
    Access place = node.place();
    require(place == null || place.offset().type().isInteger(), "an offset is not an integer");
    switch (node) {
      case Value value -> operation(value);
      case Node.Load load -> expect(load.result(), load.place().cell().type());
      case Node.Store store -> expect(store.value(), store.place().cell().type());
      case Node.Atomic atomic -> expect(atomic.operand(), atomic.place().cell().type());
      case Node.Check _, Node.Assume _ -> expect(node.inputs().getFirst(), Type.BOOL);
      case Node.Shuffle shuffle -> shuffle.inputs().forEach(input -> expect(input, Type.I32));
      case Node.Barrier _, Node.Print _ -> {}
      case Node.If branch -> {
        expect(branch.condition(), Type.BOOL);
        for (Region side : branch.regions()) {
          region(side, List.of(), List.of());
          match(side.yields(), branch.results());
        }
      }
      case Node.Loop loop -> {
        expect(loop.again(), Type.BOOL);
        region(loop.body(), loop.carried(), Region.uses(loop));
        match(loop.inputs(), loop.carried());
        match(loop.next(), loop.carried());
        match(loop.body().yields(), loop.results());
      }
    }
  }

  private static void operation(Value value) {
    Op op = value.op();
    require(
        op.arity() > 0 && value.inputs().size() == op.arity(),
        value + " has the wrong number of operands");
    Type from = value.inputs().getLast().type();
    require(op.takes(from), op + " does not take " + from);
    for (int i = 0; i < op.arity(); i++) {
      expect(value.operand(i), (op == Op.SELECT && i == 0) ? Type.BOOL : from);
    }
    require(op != Op.BITCAST || from.bits() == value.type().bits(), value + " changes the width");
    if (op.kind() != Op.Kind.CONVERSION) {
      expect(value, op.kind() == Op.Kind.COMPARISON ? Type.BOOL : from);
    }
  }

  private static void match(List<Value> given, List<Value> wanted) {
    require(given.size() == wanted.size(), given + " do not match " + wanted);
    for (int i = 0; i < given.size(); i++) {
      expect(given.get(i), wanted.get(i).type());
    }
  }

  private static void expect(Value value, Type type) {
    require(value.type() == type, value + " is not of type " + type);
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new IllegalStateException(complaint);
    }
  }
}
