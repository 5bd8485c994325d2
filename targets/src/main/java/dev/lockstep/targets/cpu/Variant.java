package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.pass.Optimizer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's code for one {@link Setting}. Scalar code is made at once, and is fast within
 * milliseconds. Vector code is slower than that until the JIT compiler has done with it, so it is
 * made only when there has been enough work, on a thread of its own.
 */
final class Variant {
  /** The JIT compiler leaves longer methods to the JVM's interpreter. */
  private static final int MOST_CODE_BYTES = 8000;

  private static final int SMALLEST_METHOD = 16;

  /**
   * Calls with nothing to do count toward compiling the whole method, where turns of a loop would
   * compile only that loop.
   */
  private static final int EMPTY_CALLS = 1200;

  final Setting setting;
  final Storage storage;
  final List<Step> steps;
  final Stage[] scalar;
  final CpuDevice.Mode mode;
  final boolean hasLoops;
  final int size;

  /** By thread. */
  private final @Nullable Tile[] tiles;

  private final List<Kernel> stages;
  private final AtomicBoolean vectorsAskedFor = new AtomicBoolean();
  private volatile Stage @Nullable [] vector;

  Variant(Kernel simplified, Setting setting, CpuDevice.Options options) {
    this.setting = setting;
    mode = options.mode();
    tiles = new Tile[options.threads()];
    Optimizer optimizer = CpuKernel.OPTIMIZER;
    Kernel specialized = new Specializing(simplified, setting).run();
    Kernel indexed =
        optimizer.narrow(
            optimizer.reorder(setting.isGrouped() ? optimizer.simplify(specialized) : specialized));
    storage = new Storage(indexed, setting);
    Kernel kernel = new PrivateCopies(indexed, storage).run();
    List<Node> nodes = kernel.body().all();
    size = nodes.size();
    hasLoops = nodes.stream().anyMatch(node -> node instanceof Node.Loop);
    Splitter.Split split;
    List<StageClass> classes;
    int budget = options.methodSize();
    do {
      split = Splitter.split(kernel, storage, budget);
      classes = split.stages().stream().map(stage -> StageClass.scalar(stage, storage)).toList();
      budget /= 2;
    } while (budget >= SMALLEST_METHOD
        && classes.stream().anyMatch(made -> made.codeBytes() > MOST_CODE_BYTES));
    steps = split.steps();
    stages = split.stages();
    scalar = classes.stream().map(StageClass::load).toArray(Stage[]::new);
    if (mode == CpuDevice.Mode.VECTOR) {
      makeVectors();
    }
  }

  Tile tile(int thread) {
    Tile tile = tiles[thread];
    if (tile == null) {
      tile = new Tile(this);
      tiles[thread] = tile;
    }
    return tile;
  }

  /** Returns the vector stages, or null if they are not ready. */
  Stage @Nullable [] vector() {
    return vector;
  }

  void askForVectors() {
    if (!vectorsAskedFor.get() && !vectorsAskedFor.getAndSet(true)) {
      Thread.ofPlatform().daemon().name("lockstep-vectorizer").start(this::makeVectors);
    }
  }

  private void makeVectors() {
    if (VectorApi.BITS == 0) {
      return;
    }
    Stage[] made = scalar.clone();
    Tile idle = new Tile(this);
    for (int i = 0; i < made.length; i++) {
      StageClass generated =
          StageClass.vector(
              stages.get(i), storage, setting.isGrouped() ? setting.extent(0) : Integer.MAX_VALUE);
      made[i] = generated.codeBytes() > MOST_CODE_BYTES ? made[i] : generated.load();
      for (int call = 0; call < EMPTY_CALLS; call++) {
        made[i].run(idle, 0, 0);
      }
    }
    vector = made;
  }
}
