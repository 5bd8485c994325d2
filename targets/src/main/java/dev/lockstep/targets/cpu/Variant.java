package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.pass.Optimizer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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

  /** Whether any thread has found the vector code the faster. */
  volatile boolean vectorsHaveWon;

  Variant(Kernel simplified, Setting setting, CpuDevice.Options options) {
    this.setting = setting;
    mode = options.mode();
    tiles = new Tile[options.threads()];
    Optimizer optimizer = CpuKernel.OPTIMIZER;
    Kernel specialized = setting.appliedTo(simplified);
    Kernel indexed =
        optimizer.narrow(
            optimizer.reorder(setting.isGrouped() ? optimizer.simplify(specialized) : specialized));
    storage = new Storage(indexed, setting);
    Kernel kernel = new PrivateCopies(indexed, storage).run();
    List<Node> nodes = kernel.body().all();
    size = nodes.size();
    hasLoops = nodes.stream().anyMatch(node -> node instanceof Node.Loop);
    Splitter.Split split = Splitter.split(kernel, storage, options.methodSize());
    steps = split.steps();
    stages = split.stages();
    scalar =
        stages.stream()
            .map(stage -> StageClass.scalar(stage, storage).load())
            .toArray(Stage[]::new);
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
    Stage[] made = new Stage[scalar.length];
    Arrays.setAll(made, this::vectorStage);
    vector = made;
  }

  private Stage vectorStage(int number) {
    Kernel stage = stages.get(number);
    StageClass generated =
        StageClass.vector(
            stage, storage, setting.isGrouped() ? setting.extent(0) : Tile.MOST_LANES);
    if (generated.codeBytes() > MOST_CODE_BYTES) {
      return scalar[number];
    }
    Stage general = generated.load();
    Optional<Kernel> guess = general.lanes > 1 ? Guess.of(stage) : Optional.empty();
    if (guess.isEmpty()) {
      return general;
    }
    Stage usual = StageClass.vector(guess.get(), storage, general.lanes).load();
    usual.general = general;
    return usual;
  }
}
