package dev.lockstep.compiler.lower;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Operator;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.core.InputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers expressions. A value of any type is a list of its parts, so vectors and structs come apart
 * here.
 */
final class ExpressionLowering {
  private final Lowering lowering;
  private final Builder out;
  private final Numbers numbers;
  private final Deque<List<Value>> oldValues = new ArrayDeque<>();

  ExpressionLowering(Lowering lowering, Builder out, Numbers numbers) {
    this.lowering = lowering;
    this.out = out;
    this.numbers = numbers;
  }

  Value value(Expr scalar) {
    return parts(scalar).getFirst();
  }

  Value truth(Expr scalar) {
    return numbers.isTrue(value(scalar));
  }

  List<Value> parts(Expr expr) {
    lowering.descend();
    List<Value> parts = lowered(expr);
    lowering.ascend();
    return parts;
  }

  private List<Value> lowered(Expr expr) {
    return switch (expr) {
      case Expr.Name name -> {
        out.at(lowering.span(name.at()));
        List<Value> bound = lowering.valueOf(name.variable());
        yield bound != null
            ? bound
            : expr.type() == Basic.VOID ? List.of() : lowering.load(place(expr));
      }
      case Expr.Literal literal ->
          List.of(out.constant(literal.type().cell().type(), literal.bits()));
      case Expr.Binary binary -> binary(binary);
      case Expr.Convert convert ->
          convert(parts(convert.operand()), convert.operand().type(), convert.type());
      case Expr.Pointee _, Expr.Member _, Expr.Temporary _ -> lowering.load(place(expr));
      case Expr.Swizzle swizzle -> swizzle(swizzle);
      case Expr.AddressOf pointer -> List.of(address(pointer.operand(), pointer.at()));
      case Expr.Moved moved ->
          List.of(
              out.apply(
                  Op.OFFSET,
                  value(moved.pointer()),
                  out.apply(Op.MUL, value(moved.count()), moved.scale())));
      case Expr.Reinterpret cast -> reinterpret(cast);
      case Expr.Negate negate -> negated(parts(negate.operand()));
      case Expr.Choice choice -> choice(choice);
      case Expr.Compose vector -> all(vector.pieces());
      case Expr.Sequence sequence -> {
        parts(sequence.first());
        yield parts(sequence.second());
      }
      case Expr.Statements statements -> {
        new StatementLowering(lowering).block(statements.block());
        yield parts(statements.value());
      }
      case Expr.Assign assignment -> assign(assignment);
      case Expr.Refusal refusal -> throw new InputException(refusal.reason());
      case Expr.Old _ -> oldValues.getFirst();
      case Expr.Call call -> call(call);
      case Expr.Primitive primitive ->
          Primitives.lower(
              primitive.name(), all(primitive.arguments()), out, lowering.span(primitive.at()));
      case Expr.Print print -> {
        out.add(new Node.Print(print.format(), all(print.numbers()), lowering.span(print.at())));
        yield lowering.zeros(print.type());
      }
    };
  }

  private List<Value> all(List<Expr> expressions) {
    List<Value> all = new ArrayList<>();
    expressions.forEach(expression -> all.addAll(parts(expression)));
    return all;
  }

  private static List<Value> each(int lanes, IntFunction<Value> lane) {
    return IntStream.range(0, lanes).mapToObj(lane).toList();
  }

  private List<Value> negated(List<Value> parts) {
    return parts.stream().map(part -> out.apply(Op.NEG, part)).toList();
  }

  /** Returns the type that a part is computed in, with a pointer as an unsigned number. */
  private static Basic number(CType type) {
    return Objects.requireNonNullElse(type.component(), Basic.ULONG);
  }

  private Value address(Expr expr, Token at) {
    return switch (expr) {
      case Expr.Name name -> lowering.address(name.variable());
      case Expr.Pointee pointee -> value(pointee.pointer());
      case Expr.Member member ->
          lowering.offset(address(member.whole(), at), member.field().offset());
      case Expr.Temporary temporary -> {
        lowering.declare(temporary.declaration());
        yield lowering.address(temporary.declaration().variable());
      }
      default -> lowering.copy(parts(expr), expr.type(), expr.type().bytes(), at);
    };
  }

  private List<Access> place(Expr expr) {
    if (expr instanceof Expr.Swizzle swizzle) {
      List<Access> whole = place(swizzle.whole());
      return swizzle.lanes().stream().filter(lane -> lane < whole.size()).map(whole::get).toList();
    }
    Token at =
        switch (expr) {
          case Expr.Name name -> name.at();
          case Expr.Pointee pointee -> pointee.at();
          case Expr.Member member -> member.at();
          default -> ((Expr.Temporary) expr).at();
        };
    Qualified qualifiers = expr.place();
    return lowering.place(
        address(expr, at), expr.type(), qualifiers != null && qualifiers.isVolatile(), at);
  }

  private List<Value> swizzle(Expr.Swizzle swizzle) {
    List<Value> whole = parts(swizzle.whole());
    return swizzle.lanes().stream()
        .map(lane -> whole.get(Math.min(lane, whole.size() - 1)))
        .toList();
  }

  private List<Value> assign(Expr.Assign assignment) {
    List<Access> place = place(assignment.target());
    if (assignment.update() == Expr.Update.PLAIN) {
      List<Value> value = parts(assignment.value());
      lowering.store(place, value);
      return value;
    }
    List<Value> loaded = lowering.load(place);
    oldValues.push(
        each(assignment.type().lanes(), lane -> loaded.get(Math.min(lane, loaded.size() - 1))));
    List<Value> value = parts(assignment.value());
    lowering.store(place, value);
    List<Value> old = oldValues.pop();
    return assignment.update() == Expr.Update.POSTFIX ? old : value;
  }

  private List<Value> convert(List<Value> parts, CType from, CType to) {
    if (to == Basic.VOID) {
      return List.of();
    }
    return each(
        to.lanes(),
        lane -> numbers.convert(parts.get(lane % parts.size()), number(from), number(to)));
  }

  private List<Value> reinterpret(Expr.Reinterpret cast) {
    List<Value> parts = parts(cast.operand());
    Cell to = cast.type().cell();
    if (to.bytes() == cast.operand().type().cell().bytes()) {
      return each(
          cast.type().lanes(),
          lane ->
              out.wrap(to, out.bitcast(to.type(), parts.get(Math.min(lane, parts.size() - 1)))));
    }
    Value copy = lowering.copy(parts, cast.operand().type(), cast.type().bytes(), cast.at());
    return lowering.load(lowering.place(copy, cast.type(), false, cast.at()));
  }

  private List<Value> choice(Expr.Choice choice) {
    if (choice.condition().type().lanes() == 1) {
      return out.branch(
          truth(choice.condition()), () -> parts(choice.then()), () -> parts(choice.otherwise()));
    }
    Cell signed = Cell.integer(choice.condition().type().cell().bytes());
    List<Value> conditions = parts(choice.condition());
    List<Value> then = parts(choice.then());
    List<Value> otherwise = parts(choice.otherwise());
    return each(
        then.size(),
        lane ->
            out.select(
                out.apply(Op.LT, out.wrap(signed, conditions.get(lane)), 0),
                then.get(lane),
                otherwise.get(lane)));
  }

  private List<Value> binary(Expr.Binary binary) {
    Operator operator = binary.operator();
    CType type = binary.type();
    if (operator.isLogical() && type.lanes() == 1) {
      Supplier<List<Value>> second = () -> List.of(truth(binary.right()));
      Supplier<List<Value>> decided = () -> List.of(out.truth(operator == Operator.OR_ELSE));
      Value first = truth(binary.left());
      List<Value> both =
          operator == Operator.OR_ELSE
              ? out.branch(first, decided, second)
              : out.branch(first, second, decided);
      return List.of(numbers.flag(both.getFirst(), type));
    }
    boolean fuses =
        binary.contracts()
            && number(type).isFloat()
            && (operator == Operator.ADD || operator == Operator.SUBTRACT);
    Term left = term(binary.left(), fuses);
    Term right = term(binary.right(), fuses && left.factor() == null);
    if (left.factor() != null) {
      return fused(left, operator == Operator.ADD ? right.parts() : negated(right.parts()));
    }
    if (right.factor() != null) {
      return fused(
          operator == Operator.ADD ? right : new Term(negated(right.parts()), right.factor()),
          left.parts());
    }
    return each(
        type.lanes(),
        lane -> {
          Value result =
              numbers.apply(
                  operator,
                  number(binary.left().type()),
                  left.parts().get(lane),
                  right.parts().get(lane));
          return result.type() == Type.BOOL ? numbers.flag(result, type) : result;
        });
  }

  /** An operand, or the two factors of one whose product is left to a sum. */
  private record Term(List<Value> parts, @Nullable List<Value> factor) {}

  /**
   * Fuses what clang does, so that both give the same bits: a product that is not constant, or its
   * negative.
   */
  private Term term(Expr expr, boolean fuses) {
    Expr inner = expr instanceof Expr.Negate negate ? negate.operand() : expr;
    if (!fuses
        || !(inner instanceof Expr.Binary product)
        || product.operator() != Operator.MULTIPLY) {
      return new Term(parts(expr), null);
    }
    List<Value> first =
        expr instanceof Expr.Negate ? negated(parts(product.left())) : parts(product.left());
    List<Value> second = parts(product.right());
    return (isWrittenConstant(product.left()) && isWrittenConstant(product.right()))
        ? new Term(
            each(first.size(), lane -> out.apply(Op.MUL, first.get(lane), second.get(lane))), null)
        : new Term(first, second);
  }

  private static boolean isWrittenConstant(Expr expr) {
    return switch (expr) {
      case Expr.Literal _ -> true;
      case Expr.Name name -> name.variable().value() instanceof Expr.Literal;
      case Expr.Convert convert -> isWrittenConstant(convert.operand());
      case Expr.Negate negate -> isWrittenConstant(negate.operand());
      case Expr.Binary binary ->
          isWrittenConstant(binary.right()) && isWrittenConstant(binary.left());
      case Expr.Compose vector ->
          vector.pieces().stream().allMatch(ExpressionLowering::isWrittenConstant);
      default -> false;
    };
  }

  private List<Value> fused(Term product, List<Value> addend) {
    List<Value> factor = requireNonNull(product.factor());
    return each(
        addend.size(),
        lane -> out.apply(Op.MAD, product.parts().get(lane), factor.get(lane), addend.get(lane)));
  }

  private List<Value> call(Expr.Call call) {
    List<List<Value>> arguments = call.arguments().stream().map(this::parts).toList();
    if (call.lanes() == 1) {
      return lowering.call(call.routine(), arguments, call.at());
    }
    List<Value> results = new ArrayList<>();
    for (int lane = 0; lane < call.lanes(); lane++) {
      List<List<Value>> own = new ArrayList<>();
      for (int i = 0; i < arguments.size(); i++) {
        Value part = arguments.get(i).get(lane % arguments.get(i).size());
        own.add(
            List.of(
                call.routine().parameters().get(i).type().type()
                        instanceof CType.Pointer(Qualified target)
                    ? lowering.offset(part, (long) lane * target.type().bytes())
                    : part));
      }
      for (Value result : lowering.call(call.routine(), own, call.at())) {
        results.add(
            call.routine().returned() == Basic.BOOL
                ? numbers.flag(numbers.isTrue(result), call.type())
                : result);
      }
    }
    return results;
  }
}
