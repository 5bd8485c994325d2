package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.compiler.ir.Cell;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Set;

/**
 * Writes calls of the Vector API for one number of lanes. Only generated code names the API, so
 * Lockstep builds and runs without it. Calls are written in place, never through methods of ours,
 * which the JIT compiler would stop inlining.
 */
record VectorApi(CodeBuilder out, int lanes) {
  private static final String MODULE = "jdk.incubator.vector";

  /** The width of the host's vectors, or 0 if the API is not there. */
  static final int BITS = findBits();

  static final ClassDesc VECTOR = named("Vector");
  static final ClassDesc MASK = named("VectorMask");
  static final ClassDesc SPECIES = named("VectorSpecies");

  private static final ClassDesc OPERATORS = named("VectorOperators");
  private static final Set<String> ASSOCIATIVE =
      Set.of("ADD", "MUL", "AND", "OR", "XOR", "MIN", "MAX");
  private static final int NARROWEST = 64;

  private static ClassDesc named(String name) {
    return ClassDesc.of(MODULE, name);
  }

  private static int findBits() {
    if (Boolean.getBoolean(CpuDevice.NO_VECTORS)) {
      return 0;
    }
    try {
      // The launcher exports this package. Where it is not exported, the module must have been
      // added at the start.
      if (Object.class.getModule().isExported("jdk.internal.module", VectorApi.class.getModule())) {
        Class.forName("jdk.internal.module.Modules")
            .getMethod("loadModule", String.class)
            .invoke(null, MODULE);
      }
      Class<?> shape = Class.forName(MODULE + ".VectorShape");
      return (int)
          shape.getMethod("vectorBitSize").invoke(shape.getMethod("preferredShape").invoke(null));
    } catch (ReflectiveOperationException _) {
      return 0;
    }
  }

  static ClassDesc vectorOf(Cell element) {
    return named(Code.capitalized(element) + "Vector");
  }

  private static ClassDesc operatorType(String name) {
    return named("VectorOperators$" + name);
  }

  /** Tells whether there is a vector with this many lanes of an element. */
  boolean has(Cell element) {
    return lanes * element.bytes() * Byte.SIZE >= NARROWEST;
  }

  void species(Cell element) {
    out.getstatic(vectorOf(element), "SPECIES_" + lanes * element.bytes() * Byte.SIZE, SPECIES);
  }

  /** Pushes an operator of a kind, such as {@code Binary}, and returns the type of that kind. */
  ClassDesc operator(String kind, String name) {
    out.getstatic(OPERATORS, name, operatorType(ASSOCIATIVE.contains(name) ? "Associative" : kind));
    return operatorType(kind);
  }

  /** Calls a method that gives a vector like its receiver. */
  void call(Cell element, String name, ClassDesc... parameters) {
    out.invokevirtual(vectorOf(element), name, MethodTypeDesc.of(vectorOf(element), parameters));
  }

  void callOnMask(String name, ClassDesc result, ClassDesc... parameters) {
    out.invokevirtual(MASK, name, MethodTypeDesc.of(result, parameters));
  }

  /**
   * Calls a factory; its species is pushed first, and then {@code rest} pushes the other arguments.
   */
  void make(Cell element, String name, Runnable rest, ClassDesc... restTypes) {
    species(element);
    rest.run();
    out.invokestatic(
        vectorOf(element),
        name,
        MethodTypeDesc.of(vectorOf(element), restTypes).insertParameterTypes(0, SPECIES));
  }

  void broadcast(Cell element, Runnable number) {
    make(element, "broadcast", number, Code.kind(element).upperBound());
  }

  void load(Cell element, Runnable arrayAndIndex) {
    make(element, "fromArray", arrayAndIndex, Code.arrayOf(element), CD_int);
  }

  /** Stores a vector; it, the array, the index and any more arguments are on the stack. */
  void store(Cell element, ClassDesc... more) {
    out.invokevirtual(
        vectorOf(element),
        "intoArray",
        MethodTypeDesc.of(CD_void, Code.arrayOf(element), CD_int).insertParameterTypes(2, more));
  }

  void maskOfBits(Cell element, Runnable bits) {
    species(element);
    bits.run();
    out.invokestatic(MASK, "fromLong", MethodTypeDesc.of(MASK, SPECIES, CD_long));
  }

  /** Converts each lane of the vector on the stack. */
  void convert(Cell from, Cell to, boolean unsigned) {
    String name =
        (unsigned ? "ZERO_EXTEND_" : "")
            + Code.kind(from).name().charAt(0)
            + "2"
            + Code.kind(to).name().charAt(0);
    ClassDesc conversion = operator("Conversion", name);
    species(to);
    out.iconst_0()
        .invokevirtual(
            VECTOR, "convertShape", MethodTypeDesc.of(VECTOR, conversion, SPECIES, CD_int))
        .checkcast(vectorOf(to));
  }

  void bitcast(Cell from, Cell to) {
    if (from != to) {
      String name = "reinterpretAs" + Code.capitalized(to) + "s";
      out.invokevirtual(vectorOf(from), name, MethodTypeDesc.of(vectorOf(to)));
    }
  }
}
