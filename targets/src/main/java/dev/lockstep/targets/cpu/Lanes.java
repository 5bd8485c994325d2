package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Shapes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.Map;

/**
 * The forms that values have in vector code. A number is a vector, and a condition is a mask for
 * some type or the bits of a long. A value is turned into another form when that is first wanted,
 * and kept so.
 */
final class Lanes {
  private final Code code;
  private final CodeBuilder out;
  private final VectorApi api;
  private final Shapes shapes;
  private final ScalarWriter scalars;

  /** The form that each varying value is made in. */
  private final Map<Value, Held> homes = new HashMap<>();

  private Map<Value, Map<Type, Integer>> others = new HashMap<>();

  /**
   * A local variable and its form: the type of a vector or a mask, or {@link Type#BOOL} for bits.
   */
  private record Held(Type form, int slot) {}

  Lanes(Code code, VectorApi api, Shapes shapes, ScalarWriter scalars) {
    this.code = code;
    this.api = api;
    this.shapes = shapes;
    this.scalars = scalars;
    out = code.out;
  }

  static TypeKind kind(Type form) {
    return form == Type.BOOL ? TypeKind.LONG : TypeKind.REFERENCE;
  }

  /** Returns the bits of all lanes. */
  long all() {
    return (1L << code.lanes) - 1;
  }

  /** Returns the form that a condition is at hand in. */
  Type formOf(Value condition) {
    Held home = homes.get(condition);
    return home == null ? Type.BOOL : home.form();
  }

  /** Takes a varying value from the stack. */
  void pop(Value value, Type form) {
    out.storeLocal(
        kind(form),
        homes.computeIfAbsent(value, _ -> new Held(form, out.allocateLocal(kind(form)))).slot());
  }

  /** Pushes a number as a vector, or a condition as bits. */
  void push(Value value) {
    push(value, value.type());
  }

  /** Pushes a result that is still being assembled. */
  void pushChanging(Value value) {
    Held home = requireNonNull(homes.get(value));
    out.loadLocal(kind(home.form()), home.slot());
  }

  void push(Value value, Type form) {
    Held home = homes.get(value);
    Integer slot =
        (home != null && home.form() == form)
            ? Integer.valueOf(home.slot())
            : others.getOrDefault(value, Map.of()).get(form);
    if (slot == null) {
      derive(value, form);
      slot = code.keep(kind(form));
      Map<Type, Integer> forms = new HashMap<>(others.getOrDefault(value, Map.of()));
      forms.put(form, slot);
      others.put(value, forms);
    }
    out.loadLocal(kind(form), slot);
  }

  private void derive(Value value, Type form) {
    Type home = formOf(value);
    if (value.type() != Type.BOOL) {
      spread(value);
    } else if (form != Type.BOOL && home == Type.BOOL) {
      api.maskOfBits(Cell.of(form), () -> push(value));
    } else if (form != Type.BOOL) {
      push(value, home);
      api.species(Cell.of(form));
      api.callOnMask("cast", VectorApi.MASK, VectorApi.SPECIES);
    } else if (home != Type.BOOL) {
      push(value, home);
      api.callOnMask("toLong", CD_long);
    } else {
      scalars.scalar(value);
      out.i2l().loadConstant(all()).lmul();
    }
  }

  /** Makes the vector of a value that is uniform, or grows by a step. */
  private void spread(Value value) {
    Cell element = Cell.of(value.type());
    api.broadcast(element, () -> scalars.scalar(value));
    if (!shapes.isUniform(value)) {
      api.load(
          element, () -> out.getstatic(Code.STAGE, "LANE_NUMBERS", CD_int.arrayType()).iconst_0());
      if (shapes.step(value) != 1) {
        out.loadConstant((int) shapes.step(value));
        api.call(element, "mul", CD_int);
      }
      api.call(element, "add", VectorApi.VECTOR);
    }
  }

  /** Writes code that may not run, and forgets the forms that it makes. */
  void apart(Runnable body) {
    Map<Value, Map<Type, Integer>> before = others;
    others = new HashMap<>(before);
    body.run();
    others = before;
  }
}
