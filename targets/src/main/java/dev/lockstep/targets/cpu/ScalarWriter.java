package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.AtomicOp;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes code for one work-item at a time, which is also the code for what all lanes of a vector
 * share.
 */
class ScalarWriter {
  final Code code;
  final CodeBuilder out;
  private final Map<Value, Integer> uses = new HashMap<>();

  ScalarWriter(Code code, Kernel stage) {
    this.code = code;
    out = code.out;
    stage
        .body()
        .walk(node -> Region.uses(node).forEach(value -> uses.merge(value, 1, Integer::sum)));
  }

  void region(Region region) {
    region.nodes().forEach(this::node);
  }

  void node(Node node) {
    if (node instanceof Node.If branch) {
      branch(branch);
    } else if (node instanceof Node.Loop loop) {
      loop(loop);
    } else if (!(node instanceof Value value && isJump(value))) {
      step(node);
      node.results().forEach(this::popScalar);
    }
  }

  /**
   * A condition is tested where it is used, which the JIT compiler does better with than a 0 or 1.
   */
  private boolean isJump(Value value) {
    return value.type() == Type.BOOL
        && (value.op().kind() == Op.Kind.COMPARISON
            || (value.op() != Op.XOR && uses.getOrDefault(value, 0) == 1));
  }

  /** Writes a node that has no region, and leaves its result on the stack. */
  private void step(Node node) {
    if (node instanceof Value value) {
      operation(value);
    } else if (node instanceof Node.Check check) {
      Label holds = out.newLabel();
      jump(check.holds(), true, holds);
      code.fail(check);
      out.labelBinding(holds);
    } else if (node instanceof Node.Print print) {
      code.call("print", CD_void, print, () -> numbers(print.inputs()), CD_long.arrayType());
    } else {
      access(node, requireNonNull(node.place()));
    }
  }

  private void numbers(List<Value> values) {
    out.loadConstant(values.size()).newarray(TypeKind.LONG);
    for (int i = 0; i < values.size(); i++) {
      out.dup().loadConstant(i);
      bits(values.get(i));
      out.lastore();
    }
  }

  private void bits(Value value) {
    scalar(value);
    code.toBits(value.type());
  }

  /** Pushes a value, or that of the first lane. */
  final void scalar(Value value) {
    Integer slot = code.scalars.get(value);
    if (slot != null) {
      out.loadLocal(Code.kind(value.type()), slot);
    } else if (!value.isConstant()) {
      either(value, out::iconst_1, out::iconst_0);
    } else if (value.type().isFloat() && Double.isNaN(value.type().decode(value.bits()))) {
      // A class file would not keep the NaN's other bits.
      out.loadConstant(value.bits());
      code.fromBits(value.type());
    } else {
      switch (value.type()) {
        case F32 -> out.loadConstant((float) Type.F32.decode(value.bits()));
        case F64 -> out.loadConstant(Type.F64.decode(value.bits()));
        case I64 -> out.loadConstant(value.bits());
        default -> out.loadConstant((int) value.bits());
      }
    }
  }

  final void popScalar(Value value) {
    TypeKind kind = Code.kind(value.type());
    out.storeLocal(kind, code.scalars.computeIfAbsent(value, _ -> out.allocateLocal(kind)));
  }

  final void either(Value condition, Runnable then, Runnable otherwise) {
    Label second = out.newLabel();
    jump(condition, false, second);
    either(second, then, otherwise);
  }

  /** Writes two ways on, of which a jump just written takes the second. */
  final void either(Label second, Runnable first, Runnable other) {
    Label end = out.newLabel();
    first.run();
    out.goto_(end).labelBinding(second);
    other.run();
    out.labelBinding(end);
  }

  /** Jumps if a condition has a given truth. */
  final void jump(Value condition, boolean truth, Label target) {
    Op op = condition.op();
    if (condition.isConstant() || code.scalars.containsKey(condition)) {
      scalar(condition);
      out.branch(truth ? Opcode.IFNE : Opcode.IFEQ, target);
    } else if (op == Op.NOT) {
      jump(condition.operand(0), !truth, target);
    } else if (op == Op.AND || op == Op.OR) {
      Label decided = out.newLabel();
      jump(condition.operand(0), op == Op.OR, truth == (op == Op.OR) ? target : decided);
      jump(condition.operand(1), truth, target);
      out.labelBinding(decided);
    } else {
      condition.inputs().forEach(this::scalar);
      ScalarOps.jump(out, op, condition.operand(0).type(), truth, target);
    }
  }

  private void operation(Value value) {
    Value last = value.inputs().getLast();
    Runnable plain =
        () -> {
          value.inputs().forEach(this::scalar);
          ScalarOps.write(code, value.op(), last.type(), value.type());
        };
    if (value.op() == Op.SELECT) {
      either(value.operand(0), () -> scalar(value.operand(1)), () -> scalar(last));
    } else if (ScalarOps.isDivision(value) && last.range().low() <= 0 && last.range().high() >= 0) {
      Label byZero = out.newLabel();
      bits(last);
      out.lconst_0().lcmp().ifeq(byZero);
      either(byZero, plain, () -> scalar(last));
    } else {
      plain.run();
    }
  }

  private void access(Node node, Access place) {
    Type type = place.cell().type();
    scalar(place.offset());
    int index = code.keep(TypeKind.INT);
    if (place.isVolatile()) {
      out.invokestatic(
          ClassDesc.of(VarHandle.class.getName()),
          node instanceof Node.Store ? "releaseFence" : "acquireFence",
          ConstantDescs.MTD_void);
    }
    Runnable failure =
        () ->
            code.call(
                "outOfBounds",
                Code.FAILURE,
                node,
                () -> out.iload(index).iconst_1().iconst_1(),
                CD_int,
                CD_int,
                CD_int);
    if (node instanceof Node.Atomic atomic) {
      atomic(atomic, index, failure);
      return;
    }
    boolean direct = code.storage.isDirect(place);
    Cell element = direct ? code.storage.element(place.memory()) : place.cell();
    if (direct) {
      code.array(place.memory()).iload(index);
    } else {
      code.inSegment(place, index);
    }
    if (node instanceof Node.Store store) {
      scalar(store.value());
      code.bitcast(type, element.type());
      code.checked(() -> code.transfer(element, direct, true), failure);
      return;
    }
    code.checked(() -> code.transfer(element, direct, false), failure);
    code.bitcast(element.type(), type);
    if (place.cell().isUnsigned()) {
      out.loadConstant((int) Range.of(place.cell()).high()).iand();
    }
  }

  private void atomic(Node.Atomic atomic, int index, Runnable failure) {
    Access place = atomic.place();
    if (!code.storage.isDirect(place) || code.storage.element(place.memory()) != Cell.I32) {
      code.call(
          "atomic",
          CD_long,
          atomic,
          () -> {
            out.iload(index);
            bits(atomic.operand());
            bits(atomic.expected());
          },
          CD_int,
          CD_long,
          CD_long);
      code.fromBits(place.cell().type());
      return;
    }
    ClassDesc op = ClassDesc.of(AtomicOp.class.getName());
    code.array(place.memory()).iload(index).getstatic(op, atomic.op().name(), op);
    scalar(atomic.operand());
    scalar(atomic.expected());
    MethodTypeDesc type = MethodTypeDesc.of(CD_int, CD_int.arrayType(), CD_int, op, CD_int, CD_int);
    code.checked(
        () ->
            out.invokestatic(
                ClassDesc.of(Atomics.class.getName()),
                Atomics.isShared(place) ? "shared" : "own",
                type),
        failure);
  }

  /** Pushes a value in the form that a result or a carried value has. */
  void pushFor(Value target, Value source) {
    scalar(source);
  }

  void pop(Value target) {
    popScalar(target);
  }

  /** Sets all targets at once, since one may be the source of another. */
  final void assign(List<Value> targets, List<Value> sources) {
    for (int i = 0; i < targets.size(); i++) {
      pushFor(targets.get(i), sources.get(i));
    }
    targets.reversed().forEach(this::pop);
  }

  /**
   * Writes code that may not run, so that nothing after it relies on what it leaves in variables.
   */
  void apart(Runnable body) {
    body.run();
  }

  private void side(Region side, List<Value> results) {
    apart(
        () -> {
          region(side);
          assign(results, side.yields());
        });
  }

  void branch(Node.If branch) {
    either(
        branch.condition(),
        () -> side(branch.then(), branch.results()),
        () -> side(branch.otherwise(), branch.results()));
  }

  void loop(Node.Loop loop) {
    assign(loop.carried(), loop.inputs());
    apart(
        () -> {
          Label top = out.newBoundLabel();
          Label end = out.newLabel();
          region(loop.body());
          assign(loop.results(), loop.body().yields());
          jump(loop.again(), false, end);
          assign(loop.carried(), loop.next());
          out.goto_(top).labelBinding(end);
        });
  }
}
