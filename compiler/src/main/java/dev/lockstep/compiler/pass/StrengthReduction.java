package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Replaces the product of a loop's counter and a value from outside by a running sum. It is for
 * machines on which a product of 32 bits takes several instructions.
 */
public final class StrengthReduction extends Rewriter {
  private final Map<Value, Value> sums = new HashMap<>();

  private record Product(Value value, Value first, Value step, Value factor) {}

  public StrengthReduction(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
  }

  @Override
  protected Value operation(Value old) {
    Value sum = sums.get(old);
    return sum != null ? sum : super.operation(old);
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    List<Product> products = new ArrayList<>();
    loop.body().walk(node -> collect(loop, node, products));
    List<Value> running = new ArrayList<>();
    List<Value> results =
        loop(
            loop,
            products.stream().map(product -> times(product.first(), product)).toList(),
            carried -> {
              running.addAll(carried);
              for (int i = 0; i < carried.size(); i++) {
                sums.put(products.get(i).value(), carried.get(i));
              }
            },
            () ->
                IntStream.range(0, running.size())
                    .mapToObj(
                        i ->
                            out.apply(
                                Op.ADD,
                                running.get(i),
                                times(products.get(i).step(), products.get(i))))
                    .toList());
    return results.subList(0, loop.results().size());
  }

  private Value times(Value old, Product product) {
    return out.apply(Op.MUL, get(old), get(product.factor()));
  }

  private static void collect(Node.Loop loop, Node node, List<Product> products) {
    if (!(node instanceof Value value) || value.op() != Op.MUL || value.type() != Type.I32) {
      return;
    }
    for (int side = 0; side < 2; side++) {
      int index = loop.carried().indexOf(value.operand(side));
      Value step = index < 0 ? null : loop.step(index);
      Value factor = value.operand(1 - side);
      boolean isShift = factor.isConstant() && Long.bitCount(factor.bits()) == 1;
      if (step != null && !loop.defines(step) && !loop.defines(factor) && !isShift) {
        products.add(new Product(value, loop.inputs().get(index), step, factor));
      }
    }
  }
}
