package dev.lockstep.compiler.lower;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.compiler.tree.Stmt;
import dev.lockstep.compiler.tree.Variable;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a kernel into IR, with every call inlined. A variable that is assigned or pointed to
 * becomes private memory, which a later pass turns into values.
 */
public final class Lowering {
  private static final int MAX_CALL_DEPTH = 200;

  /** The most work on a kernel. What folds to constants makes no IR, but takes time. */
  private static final int MAX_STEPS = 1 << 23;

  /** The deepest nesting of expressions, through calls. */
  private static final int MAX_DEPTH = 1 << 16;

  /** The most bytes in a kernel's variables that are not small. */
  private static final Map<Space, Integer> ROOM =
      Map.of(Space.PRIVATE, 1 << 20, Space.LOCAL, 1 << 24);

  /** A variable of more bytes is cleared by a loop. */
  private static final int SMALL_BYTES = 256;

  final Builder out;
  final Numbers numbers;
  final ExpressionLowering expressions;

  /** The variables in local and constant memory, which all calls share. */
  private final Map<Variable, Memory> shared = new HashMap<>();

  private final Deque<Frame> frames = new ArrayDeque<>(List.of(new Frame(null, null)));

  private final Set<Routine> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Space, Integer> used = new EnumMap<>(Space.class);
  private final Span origin;
  private final boolean isConstant;
  private int steps;
  private int depth;

  /** A call that is being inlined. */
  private record Frame(
      @Nullable Routine routine,
      @Nullable Token site,
      Map<Variable, List<Value>> values,
      Map<Variable, Memory> memories) {
    Frame(@Nullable Routine routine, @Nullable Token site) {
      this(routine, site, new HashMap<>(), new HashMap<>());
    }
  }

  private Lowering(Arithmetic arithmetic, Span origin, boolean isConstant) {
    this.origin = origin;
    this.isConstant = isConstant;
    out = new Builder(arithmetic, List.of(Memory.ANY), origin);
    numbers = new Numbers(out);
    expressions = new ExpressionLowering(this, out, numbers);
  }

  /** Returns the parts of a constant expression, or null if it is not one. */
  public static @Nullable List<Value> constant(Expr expression, Token at) {
    List<Value> parts =
        new Lowering(Arithmetic.IEEE, at.span(), true).expressions.parts(expression);
    return parts.stream().allMatch(Value::isConstant) ? parts : null;
  }

  /** Lowers a kernel that has a body. */
  public static Kernel kernel(Routine kernel, Arithmetic arithmetic) {
    Lowering lowering = new Lowering(arithmetic, kernel.name().span(), false);
    List<Parameter> parameters = new ArrayList<>();
    List<List<Value>> arguments = new ArrayList<>();
    for (Variable variable : kernel.parameters()) {
      parameters.add(lowering.parameter(variable));
      arguments.add(lowering.argument(variable, parameters.getLast(), arguments.size()));
    }
    lowering.call(kernel, arguments, kernel.name());
    return lowering.out.finish(
        new Kernel.Signature(
            kernel.name().text(),
            parameters,
            requireNonNull(kernel.body()).groupSize(),
            kernel.name().span()));
  }

  private Parameter parameter(Variable variable) {
    CType type = variable.type().type();
    Qualified held =
        type instanceof CType.Pointer(Qualified target)
            ? target
            : variable.type().in(Space.CONSTANT);
    Parameter.Kind kind = type.isScalar() ? Parameter.Kind.NUMBER : Parameter.Kind.AGGREGATE;
    if (type instanceof CType.Pointer) {
      kind =
          held.space() == Space.LOCAL
              ? Parameter.Kind.LOCAL
              : held.isReadOnly() ? Parameter.Kind.INPUT : Parameter.Kind.OUTPUT;
    }
    CType element = held.type();
    while (element instanceof CType.Array array) {
      element = array.element();
    }
    Basic component = element.component();
    String name = variable.name().text();
    return new Parameter(
        name,
        kind,
        type.toString(),
        component == null ? null : component.scalar(),
        held.type().bytes(),
        kind == Parameter.Kind.NUMBER
            ? null
            : out.memory(name, held.space(), Memory.AT_LAUNCH, element.cell(), null),
        variable.name().span());
  }

  private List<Value> argument(Variable variable, Parameter parameter, int index) {
    CType type = variable.type().type();
    Memory memory = parameter.memory();
    if (memory == null) {
      Value number = out.leaf(Op.ARGUMENT, type.cell().type(), index);
      number.narrow(Range.of(type.cell()));
      return List.of(number);
    }
    return type instanceof CType.Pointer
        ? List.of(out.address(memory))
        : load(place(out.address(memory), type, false, variable.name()));
  }

  void spend(int count) {
    steps += count;
    if (steps > MAX_STEPS) {
      throw excess("takes more than " + MAX_STEPS + " steps to compile");
    }
  }

  /** Counts a step into an expression or a statement. */
  void descend() {
    spend(1);
    if (++depth > MAX_DEPTH) {
      throw excess("nests more than " + MAX_DEPTH + " deep");
    }
  }

  private InputException excess(String how) {
    return new InputException(
        Diagnostic.error(origin, "limit", "with its calls inlined, the kernel " + how));
  }

  void ascend() {
    depth--;
  }

  /** Inlines a call, and returns the parts of its result. */
  List<Value> call(Routine routine, List<List<Value>> arguments, Token at) {
    if (isConstant && !routine.isBuiltIn()) {
      // No constant expression calls the program's functions, so the result is left unknown.
      return load(place(out.constant(Type.I64, 0), routine.returned(), false, at));
    }
    Routine.Body body = routine.body();
    if (body == null) {
      throw at.error("undefined", "function '" + at.text() + "' is declared but never defined");
    }
    refuseRecursion(routine, at);
    out.spend(1);
    frames.push(new Frame(routine, at));
    for (int i = 0; i < arguments.size(); i++) {
      bind(routine.parameters().get(i), arguments.get(i));
    }
    if (body.result().needsMemory() && routine.returned() != Basic.VOID) {
      declare(new Stmt.Declare(body.result(), List.of()));
    }
    new StatementLowering(this).block(body.block());
    List<Value> result = expressions.parts(new Expr.Name(body.result(), at));
    frames.pop();
    open.remove(routine);
    if (routine.isBuiltIn() && result.size() == 1) {
      result
          .getFirst()
          .resultOf(routine.name().text(), arguments.stream().flatMap(List::stream).toList());
    }
    return result;
  }

  private void refuseRecursion(Routine routine, Token at) {
    if (frames.size() > MAX_CALL_DEPTH) {
      throw at.error("limit", "calls are nested more than " + MAX_CALL_DEPTH + " deep");
    }
    if (open.add(routine)) {
      return;
    }
    Diagnostic error =
        at.diagnostic(
            "recursion", "recursive call to '" + at.text() + "'; OpenCL C has no recursion");
    for (Frame frame : frames.stream().takeWhile(frame -> frame.routine() != routine).toList()) {
      Token site = requireNonNull(frame.site());
      error = error.withNote(site.span(), "'" + site.text() + "' is called here");
    }
    throw new InputException(error);
  }

  /** Returns where a token is, or for one in the library where the user's code calls that. */
  Span span(Token at) {
    Token blamed = at;
    for (Frame frame : frames) {
      Routine routine = frame.routine();
      if (routine == null || !routine.isBuiltIn()) {
        break;
      }
      blamed = requireNonNull(frame.site());
    }
    return blamed.span();
  }

  private void bind(Variable variable, List<Value> parts) {
    if (variable.needsMemory()) {
      store(place(address(variable), variable.type().type(), false, variable.name()), parts);
    } else {
      frames.getFirst().values().put(variable, parts);
    }
  }

  void declare(Stmt.Declare declaration) {
    Variable variable = declaration.variable();
    CType type = variable.type().type();
    List<Stmt.Initial> initials = declaration.initials();
    if (initials.size() == 1 && initials.getFirst().value().type().equals(type)) {
      bind(variable, expressions.parts(initials.getFirst().value()));
      return;
    }
    variable.putInMemory();
    Value address = address(variable);
    // Clearing a small variable tells the passes that nothing is carried in it from an earlier turn
    // of a loop.
    if (!initials.isEmpty() || (type.bytes() <= SMALL_BYTES && !(type instanceof CType.Array))) {
      clear(address, type, variable.name());
    }
    for (Stmt.Initial initial : initials) {
      store(
          place(offset(address, initial.offset()), initial.value().type(), false, variable.name()),
          expressions.parts(initial.value()));
    }
  }

  private void clear(Value address, CType type, Token at) {
    if (type.bytes() <= SMALL_BYTES) {
      store(place(address, type, false, at), zeros(type));
      return;
    }
    Cell cell = type.cell();
    out.loop(
        List.of(out.constant(Type.I32, 0)),
        0,
        carried -> {
          Value pointer = out.apply(Op.OFFSET, address, out.convert(Type.I64, carried.getFirst()));
          out.store(new Access(Memory.ANY, cell, pointer, span(at)), out.constant(cell.type(), 0));
          Value next = out.apply(Op.ADD, carried.getFirst(), cell.bytes());
          return new Builder.Turn(out.apply(Op.LT, next, type.bytes()), List.of(next), List.of());
        });
  }

  List<Value> zeros(CType type) {
    return type.parts().stream().map(part -> out.constant(part.cell().type(), 0)).toList();
  }

  /** Returns the value of a variable that is only a name for one, or null if it must be loaded. */
  @Nullable List<Value> valueOf(Variable variable) {
    Frame frame = frames.getFirst();
    Expr initializer = variable.value();
    if (frame.routine() == null && initializer != null && !frame.values().containsKey(variable)) {
      // The initializer may name its own variable.
      frame.values().put(variable, zeros(initializer.type()));
      frame.values().put(variable, expressions.parts(initializer));
    }
    return frame.values().get(variable);
  }

  Value address(Variable variable) {
    Qualified type = variable.type();
    Map<Variable, Memory> owner =
        type.space() == Space.PRIVATE ? frames.getFirst().memories() : shared;
    return out.address(owner.computeIfAbsent(variable, this::allocate));
  }

  private Memory allocate(Variable variable) {
    Space space = variable.type().space();
    CType type = variable.type().type();
    Integer room = ROOM.get(space);
    if (room != null
        && type.bytes() > SMALL_BYTES
        && used.merge(space, type.bytes(), Integer::sum) > room) {
      throw variable
          .name()
          .error(
              "limit",
              "a kernel has at most " + room + " bytes of " + space.spelling() + " arrays");
    }
    return out.memory(
        variable.name().text(), space, type.bytes(), type.cell(), variable.contents());
  }

  /** Returns a pointer to a new copy of a value, with room for {@code bytes}. */
  Value copy(List<Value> parts, CType type, int bytes, Token at) {
    Value address = out.address(out.memory("temporary", Space.PRIVATE, bytes, type.cell(), null));
    store(place(address, type, false, at), parts);
    return address;
  }

  Value offset(Value pointer, long bytes) {
    return out.apply(Op.OFFSET, pointer, bytes);
  }

  /** Returns an access for each part of an object. */
  List<Access> place(Value pointer, CType type, boolean isVolatile, Token at) {
    Span span = span(at);
    out.spend(type.bytes() / type.cell().bytes() / Long.BYTES);
    List<Access> place = new ArrayList<>();
    for (CType.Part part : type.parts()) {
      place.add(
          new Access(Memory.ANY, part.cell(), offset(pointer, part.offset()), 1, isVolatile, span));
    }
    return place;
  }

  List<Value> load(List<Access> place) {
    return place.stream().map(out::load).toList();
  }

  void store(List<Access> place, List<Value> parts) {
    for (int i = 0; i < place.size(); i++) {
      out.store(place.get(i), parts.get(i));
    }
  }
}
