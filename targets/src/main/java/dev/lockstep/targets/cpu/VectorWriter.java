package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Shapes;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes code for a vector of work-items. What they share, or what grows by a step from lane to
 * lane, stays scalar. Where they part ways, a long has a bit for each lane that is active, and code
 * that no lane takes is jumped over.
 */
final class VectorWriter extends ScalarWriter {
  private static final int UNMASKED = -1;

  /** About how many operations on vectors a scattered access loses the time of. */
  private static final int SCATTER_COST = 4;

  private final Shapes shapes;
  private final VectorApi api;
  private final Lanes lanes;
  private final VectorOps ops;
  private final VectorMemory memory;
  private final ScalarWriter scalarWriter;

  /** The local variable with the active lanes. */
  private int active = UNMASKED;

  VectorWriter(Code code, Kernel stage, Shapes shapes) {
    super(code, stage);
    this.shapes = shapes;
    scalarWriter = new ScalarWriter(code, stage);
    api = new VectorApi(out, code.lanes);
    lanes = new Lanes(code, api, shapes, this);
    ops = new VectorOps(code, api, lanes, shapes, this);
    memory = new VectorMemory(code, api, lanes, shapes, this);
  }

  boolean isMasked() {
    return active != UNMASKED;
  }

  /** Pushes the bits of the active lanes. */
  void active() {
    if (isMasked()) {
      out.lload(active);
    } else {
      out.loadConstant(lanes.all());
    }
  }

  @Override
  void region(Region region) {
    IdentityHashMap<Node, Bundle> bundles = Bundle.find(region, shapes, code.storage);
    for (Node node : region.nodes()) {
      Bundle bundle = bundles.get(node);
      if (bundle == null) {
        node(node);
      } else if (bundle.isLedBy(node)) {
        memory.write(bundle);
      }
    }
  }

  @Override
  void node(Node node) {
    Access place = node.place();
    boolean isEffect = node instanceof Node.Atomic || node instanceof Node.Print;
    boolean isShared =
        node.results().isEmpty()
            ? node.inputs().stream().allMatch(shapes::isUniform)
            : !shapes.isVarying(node.results().getFirst());
    if (!node.regions().isEmpty() || (isShared && !isEffect)) {
      super.node(node);
    } else if (node instanceof Value value && !ScalarOps.isDivision(value)) {
      ops.write(value);
    } else if (node instanceof Node.Check check) {
      check(check);
    } else if (place == null || !memory.write(node, place)) {
      laneByLane(node);
    }
  }

  Runnable firstOf(int bits) {
    return () ->
        out.lload(bits)
            .invokestatic(CD_Long, "numberOfTrailingZeros", MethodTypeDesc.of(CD_int, CD_long))
            .iadd();
  }

  /** Returns the variable of the active lanes in which a condition has a truth. */
  private int where(Value condition, boolean truth) {
    if (condition.op() == Op.NOT) {
      return where(condition.operand(0), !truth);
    }
    lanes.push(condition);
    if (!truth) {
      out.loadConstant(lanes.all()).lxor();
    }
    if (isMasked()) {
      out.lload(active).land();
    }
    return code.keep(TypeKind.LONG);
  }

  /** Writes code for some lanes, which is jumped over if there are none. */
  private void ifAny(int bits, Runnable body) {
    Label none = out.newLabel();
    out.lload(bits).lconst_0().lcmp().ifeq(none);
    under(bits, body);
    out.labelBinding(none);
  }

  private void under(int bits, Runnable body) {
    int outer = active;
    active = bits;
    code.asLane(firstOf(bits), () -> apart(body));
    active = outer;
  }

  private void check(Node.Check check) {
    Label holds = out.newLabel();
    int failing = where(check.holds(), false);
    out.lload(failing).lconst_0().lcmp().ifeq(holds);
    code.asLane(firstOf(failing), () -> code.fail(check));
    out.labelBinding(holds);
  }

  void laneByLane(Node node) {
    new LaneLoop(code, api, lanes, shapes, this).write(node, scalarWriter);
  }

  @Override
  void pushFor(Value target, Value source) {
    if (shapes.isVarying(target)) {
      lanes.push(source);
    } else {
      scalar(source);
    }
  }

  @Override
  void pop(Value target) {
    if (shapes.isVarying(target)) {
      lanes.pop(target, target.type());
    } else {
      popScalar(target);
    }
  }

  @Override
  void apart(Runnable body) {
    lanes.apart(body);
  }

  private void clear(List<Value> results) {
    for (Value result : results) {
      if (result.type() == Type.BOOL) {
        out.lconst_0();
      } else {
        api.make(Cell.of(result.type()), "zero", () -> {});
      }
      pop(result);
    }
  }

  /**
   * Gives the active lanes of some results their values; {@code mask} pushes those lanes, or more
   * that do no harm.
   */
  private void merge(List<Value> results, List<Value> values, Consumer<Type> mask) {
    for (int i = 0; i < results.size(); i++) {
      Value result = results.get(i);
      lanes.pushChanging(result);
      if (result.type() == Type.BOOL) {
        out.dup2();
        lanes.push(values.get(i));
        out.lxor().lload(active).land().lxor();
      } else {
        lanes.push(values.get(i));
        mask.accept(result.type());
        api.call(Cell.of(result.type()), "blend", VectorApi.VECTOR, VectorApi.MASK);
      }
      pop(result);
    }
  }

  @Override
  void branch(Node.If branch) {
    Value condition = branch.condition();
    if (shapes.isUniform(condition)) {
      super.branch(branch);
      return;
    }
    List<Value> results = branch.results();
    boolean thenIsFirst = !branch.otherwise().nodes().isEmpty();
    Region first = thenIsFirst ? branch.then() : branch.otherwise();
    Region second = thenIsFirst ? branch.otherwise() : branch.then();
    if (first.nodes().isEmpty()) {
      assign(results, first.yields());
    } else {
      clear(results);
      ifAny(
          where(condition, thenIsFirst),
          () -> {
            region(first);
            assign(results, first.yields());
          });
    }
    ifAny(
        where(condition, !thenIsFirst),
        () -> {
          region(second);
          merge(
              results,
              second.yields(),
              type -> {
                lanes.push(condition, type);
                if (thenIsFirst) {
                  api.callOnMask("not", VectorApi.MASK);
                }
              });
        });
  }

  /**
   * A vector gains nothing on such a loop, as on a walk over a graph, and pays for its idle lanes.
   */
  private boolean isMostlyScattered(Node.Loop loop) {
    int balance = 0;
    for (Node node : loop.body().all()) {
      if (node instanceof Node.Loop) {
        return false;
      }
      Access place = node.place();
      long step = place == null ? 0 : shapes.step(place.offset());
      balance +=
          place != null
              ? (step == 0 || step == 1 ? -1 : SCATTER_COST)
              : node instanceof Value value ? -value.op().cost() : 0;
    }
    return balance > 0;
  }

  @Override
  void loop(Node.Loop loop) {
    if (shapes.isUniform(loop.again())) {
      super.loop(loop);
      return;
    }
    if (isMostlyScattered(loop)) {
      laneByLane(loop);
      return;
    }
    assign(loop.carried(), loop.inputs());
    clear(loop.results());
    active();
    int staying = code.keep(TypeKind.LONG);
    under(
        staying,
        () -> {
          Label top = out.newBoundLabel();
          region(loop.body());
          merge(
              loop.results(),
              loop.body().yields(),
              type -> api.maskOfBits(Cell.of(type), this::active));
          out.lload(where(loop.again(), true)).lstore(staying);
          assign(loop.carried(), loop.next());
          out.lload(staying).lconst_0().lcmp().ifne(top);
        });
  }
}
