package dev.lockstep.compiler.parse;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.compiler.tree.Variable;
import dev.lockstep.core.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves calls of the built-in functions, and parses each {@link Template} once for the types
 * that it is called with.
 */
final class Library {
  private final Map<String, Routine> instances = new HashMap<>();
  private final Map<String, Variable> tables = new HashMap<>();

  /** Returns a constant of the library, or null if it has none of that name. */
  @Nullable Variable table(String name) {
    List<Template> found = tables.containsKey(name) ? List.of() : LibraryText.find(name);
    if (!found.isEmpty()) {
      Parser parser = new Parser(found.getFirst().tokens(), this, Map.of(), Parser.Dialect.LIBRARY);
      parser.unit();
      tables.put(name, (Variable) requireNonNull(parser.scopes.find(name)));
    }
    return tables.get(name);
  }

  /** Tells whether the library has a function that takes some arguments. */
  boolean fits(Template.Request request, List<Expr> arguments, Token at) {
    try {
      return call(request, arguments, at) != null;
    } catch (InputException _) {
      return false;
    }
  }

  /** Returns a call, or null if the library has no function of that name. */
  @Nullable Expr call(Template.Request request, List<Expr> arguments, Token at) {
    if (request.name().equals("shuffle") || request.name().equals("shuffle2")) {
      return shuffle(request, arguments, at);
    }
    if (request.name().equals("async_work_group_strided_copy") && !arguments.isEmpty()) {
      boolean toLocal =
          arguments.getFirst().type() instanceof CType.Pointer(Qualified target)
              && target.space() == Space.LOCAL;
      return resolve(
          Template.Request.plain(toLocal ? "__gather_copy" : "__scatter_copy"), arguments, at);
    }
    return resolve(request, arguments, at);
  }

  /** A shuffle's result has the lanes of its mask, so it is asked for as if its name said them. */
  private @Nullable Expr shuffle(Template.Request request, List<Expr> arguments, Token at) {
    Basic component = arguments.size() < 2 ? null : arguments.getFirst().type().component();
    if (component == null || !arguments.getLast().type().isIntegral()) {
      throw noMatch(arguments, at);
    }
    int lanes = arguments.getLast().type().lanes();
    List<Expr> given = new ArrayList<>(arguments);
    Expr mask =
        Conversions.to(Basic.integer(component.bytes(), false).times(lanes), given.removeLast());
    given.add(Operators.reinterpret(component.times(lanes), mask, at));
    return resolve(new Template.Request(request.name(), component, lanes, false, 0), given, at);
  }

  private @Nullable Expr resolve(Template.Request request, List<Expr> arguments, Token at) {
    List<Template> named = LibraryText.find(request.name());
    List<Template> fitting =
        named.stream().filter(template -> template.arity() == arguments.size()).toList();
    if (named.isEmpty()) {
      return null;
    }
    if (fitting.isEmpty()) {
      throw new InputException(Calls.countError(at, named.getFirst().arity(), arguments.size()));
    }
    CType key = key(fitting.getFirst(), arguments);
    for (Basic type : key == null ? List.<Basic>of() : candidates(key)) {
      for (Template template : fitting) {
        if (template.admitted().contains(type)) {
          return call(template, request, type, arguments, at);
        }
      }
    }
    throw noMatch(arguments, at);
  }

  /**
   * Returns the type that the arguments ask for: that of a pointer's target, else of a vector, else
   * the usual one for numbers.
   */
  private static @Nullable CType key(Template template, List<Expr> arguments) {
    CType key = null;
    for (int index : template.keys()) {
      CType type = arguments.get(index).type();
      if (type instanceof CType.Pointer(Qualified target)) {
        return target.type().isArithmetic() ? target.type() : null;
      }
      key = (key == null || key.equals(type)) ? type : Conversions.common(key, type);
      if (key == null || !key.isArithmetic()) {
        return null;
      }
    }
    return key == null ? Basic.INT : key;
  }

  /** A number that no overload takes is converted as in C. */
  private static List<Basic> candidates(CType key) {
    Basic type = requireNonNull(key.component());
    return key.lanes() > 1
        ? List.of(type)
        : type == Basic.DOUBLE
            ? List.of(type, Basic.FLOAT)
            : type == Basic.FLOAT
                ? List.of(type)
                : List.of(type, type.max(Basic.INT), Basic.DOUBLE, Basic.FLOAT);
  }

  private Expr call(
      Template template, Template.Request request, Basic type, List<Expr> arguments, Token at) {
    int lanes = 1;
    for (int i = 0; i < arguments.size(); i++) {
      CType given = arguments.get(i).type();
      boolean counts = !template.takesVectors() || template.keys().contains(i);
      lanes =
          Math.max(
              lanes,
              !counts
                  ? 1
                  : (given instanceof CType.Pointer(Qualified target) ? target.type() : given)
                      .lanes());
    }
    int repeats = template.takesVectors() ? 1 : lanes;
    int width =
        !template.takesVectors() ? 1 : (request.name().startsWith("__v") ? request.lanes() : lanes);
    Routine routine = instance(template, request, type, width);
    List<Expr> converted = new ArrayList<>();
    for (CType wanted : routine.parameterTypes()) {
      converted.add(
          argument(wanted, repeats, arguments.get(converted.size()))
              .orElseThrow(() -> noMatch(arguments, at)));
    }
    if (!template.takesVectors() && request.lanes() != 0 && request.lanes() != lanes) {
      throw noMatch(arguments, at);
    }
    CType returned = routine.returned();
    if (returned == Basic.BOOL) {
      returned = Operators.truthType(type.times(repeats));
    } else if (returned instanceof Basic basic && basic != Basic.VOID) {
      returned = basic.times(repeats);
    }
    return new Expr.Call(returned, routine, converted, repeats, at);
  }

  /** Converts an argument. Integers of one size stand for each other in a vector. */
  private static Optional<Expr> argument(CType wanted, int repeats, Expr given) {
    CType type = given.type();
    if (wanted instanceof CType.Pointer(Qualified target)) {
      boolean fits =
          target.type() == Basic.VOID
              ? Conversions.isImplicit(wanted, given)
              : type instanceof CType.Pointer(Qualified source)
                  && source.type().isArithmetic()
                  && source.type().cell().bytes() == target.type().cell().bytes()
                  && source.type().lanes() == repeats * target.type().lanes()
                  && (target.isConst() || !source.isReadOnly());
      return fits ? Optional.of(Conversions.to(wanted, given)) : Optional.empty();
    }
    CType whole =
        (type.lanes() > 1 && wanted instanceof Basic basic) ? basic.times(repeats) : wanted;
    boolean alike =
        type.isIntegral()
            && whole.isIntegral()
            && type.lanes() == whole.lanes()
            && type.bytes() == whole.bytes();
    return (alike || Conversions.isImplicit(whole, given))
        ? Optional.of(Conversions.to(whole, given))
        : Optional.empty();
  }

  private Routine instance(Template template, Template.Request request, Basic type, int lanes) {
    String key =
        request.name()
            + "/"
            + template.arity()
            + type
            + lanes
            + request.result()
            + request.lanes()
            + request.saturates()
            + request.rounding();
    Routine routine = instances.get(key);
    if (routine == null) {
      routine =
          new Parser(
                  template.tokens(),
                  this,
                  Template.bindings(request, type, lanes),
                  Parser.Dialect.LIBRARY)
              .unit()
              .getFirst();
      instances.put(key, routine);
    }
    return routine;
  }

  private static InputException noMatch(List<Expr> arguments, Token at) {
    String types =
        arguments.stream()
            .map(argument -> argument.type().toString())
            .collect(Collectors.joining(", "));
    return at.error(
        "type", "no matching function for call to '" + at.text() + "' with (" + types + ")");
  }
}
