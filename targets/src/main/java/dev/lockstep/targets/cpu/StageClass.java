package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_int;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Shapes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The class file of a stage. */
record StageClass(byte[] bytes, List<Node> sites, int lanes) {
  static final ClassDesc NAME = ClassDesc.of(Stage.class.getPackageName(), "GeneratedStage");
  private static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_int, Code.TILE, CD_int, CD_int);

  static StageClass scalar(Kernel stage, Storage storage) {
    return build(stage, storage, 1, code -> new ScalarWriter(code, stage));
  }

  /**
   * Makes vector code, as wide as the machine, the rows and the widest type that differs between
   * lanes allow.
   */
  static StageClass vector(Kernel given, Storage storage, int rowLength) {
    Kernel stage = new Division(given).run();
    Shapes shapes = new Shapes(stage, 0);
    boolean wide = stage.body().all().stream().anyMatch(node -> isWide(node, shapes));
    int lanes =
        Math.min(
            Math.min(Tile.MOST_LANES, Integer.highestOneBit(rowLength)),
            VectorApi.BITS / (wide ? Long.SIZE : Integer.SIZE));
    return lanes < 2
        ? scalar(given, storage)
        : build(stage, storage, lanes, code -> new VectorWriter(code, stage, shapes));
  }

  private static boolean isWide(Node node, Shapes shapes) {
    List<Value> values =
        Stream.concat(Region.uses(node).stream(), node.results().stream()).toList();
    boolean storesVector =
        node instanceof Node.Store store
            && store.value().type().bits() == Long.SIZE
            && !shapes.isUniform(store.place().offset());
    return storesVector
        || values.stream()
            .anyMatch(value -> value.type().bits() == Long.SIZE && !shapes.isUniform(value));
  }

  private static StageClass build(
      Kernel stage, Storage storage, int lanes, Function<Code, ScalarWriter> writer) {
    List<Node> sites = new ArrayList<>();
    byte[] bytes =
        ClassFile.of()
            .build(
                NAME,
                type ->
                    type.withFlags(ClassFile.ACC_FINAL)
                        .withSuperclass(Code.STAGE)
                        .withMethodBody(
                            ConstantDescs.INIT_NAME,
                            ConstantDescs.MTD_void,
                            0,
                            out ->
                                out.aload(0)
                                    .invokespecial(
                                        Code.STAGE, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
                                    .return_())
                        .withMethodBody(
                            "run",
                            RUN,
                            0,
                            out -> {
                              // The builder starts again if a jump turns out to be long.
                              sites.clear();
                              Code code = new Code(out, storage, lanes, sites);
                              code.forEachItem(
                                  stage, () -> writer.apply(code).region(stage.body()));
                            }));
    return new StageClass(bytes, sites, lanes);
  }

  int codeBytes() {
    return ((CodeAttribute) ClassFile.of().parse(bytes).methods().getLast().code().orElseThrow())
        .codeLength();
  }

  /** Defines the class, which goes when its kernel does. */
  Stage load() {
    if (lanes > 1 && codeBytes() > JitDirective.NEEDED_FROM_BYTES) {
      JitDirective.give();
    }
    try {
      Stage stage =
          MethodHandles.lookup()
              .defineHiddenClass(bytes, true)
              .lookupClass()
              .asSubclass(Stage.class)
              .getDeclaredConstructor()
              .newInstance();
      stage.lanes = lanes;
      stage.sites = sites;
      return stage;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
