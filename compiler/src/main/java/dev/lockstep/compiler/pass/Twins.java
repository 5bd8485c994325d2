package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Arguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives one memory to the parameters that a launch passes the same array for. */
public class Twins extends Rewriter {
  private final Map<Memory, Memory> firsts = new HashMap<>();

  /** Takes what {@link #of} gives. */
  public Twins(Kernel kernel, Arithmetic arithmetic, List<Integer> twins) {
    super(kernel, arithmetic);
    List<Parameter> parameters = kernel.signature().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      firsts.put(parameters.get(i).memory(), parameters.get(twins.get(i)).memory());
    }
  }

  /** Returns for each parameter the first that has the same array. */
  public static List<Integer> of(Kernel.Signature kernel, Arguments arguments) {
    Object[] objects = arguments.objects();
    List<Parameter> parameters = kernel.parameters();
    List<Integer> twins = new ArrayList<>(objects.length);
    for (int i = 0; i < objects.length; i++) {
      int twin = parameters.get(i).isBuffer() ? 0 : i;
      while (twin < i && !(objects[twin].equals(objects[i]) && parameters.get(twin).isBuffer())) {
        twin++;
      }
      twins.add(twin);
    }
    return twins;
  }

  /** Returns the same for a launch whose arrays are all different ones. */
  public static List<Integer> none(Kernel.Signature kernel) {
    return IntStream.range(0, kernel.parameters().size()).boxed().toList();
  }

  @Override
  protected final Memory memory(Memory old) {
    return firsts.getOrDefault(old, old);
  }
}
