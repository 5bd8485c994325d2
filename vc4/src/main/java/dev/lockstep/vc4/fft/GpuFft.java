package dev.lockstep.vc4.fft;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Program;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.function.Function;

/**
 * Takes the place of the host code of Andrew Holme's GPU_FFT 3.0, whose shaders the user brings.
 * Results are complex floats, and are not scaled in either direction.
 *
 * @param shaders gives a shader by GPU_FFT's name for it, such as 512, 4k or trans
 * @param origin where messages about an array point
 */
public record GpuFft(
    Emulator emulator, Function<String, Program> shaders, boolean inverse, Span origin) {
  /** The transposition steps between rows of its output by a DMA stride, which has 16 bits. */
  private static final int MAX_ROWS = 4096;

  private static final int KILO = 1024;

  /** Transforms along the last axis, all rows in one launch. */
  public RawArray transform(RawArray array) {
    return read(transformRows(array), array.shape(), false);
  }

  /** Transforms a matrix along both axes: by rows, a transposition, and by rows again. */
  public RawArray transform2d(RawArray array) {
    int[] shape = array.shape();
    if (shape.length != 2 || !Passes.exist(shape[0]) || shape[0] > MAX_ROWS) {
      throw badShape(array, "a 2-D transform needs two axes, the first", MAX_ROWS);
    }
    Batch rows = transformRows(array);
    Batch columns = new Batch(emulator, shape[0], shape[1]);
    rows.transposeInto(columns, shaders.apply("trans"));
    run(columns);
    return read(columns, shape, true);
  }

  /**
   * Readies the QPUs as {@link #transform} does, and returns where the first row's result will be.
   */
  public int launch(RawArray array) {
    Batch batch = load(array);
    batch.launch(shaders.apply(shaderName(batch.length())), turn());
    return batch.output(0);
  }

  private Batch transformRows(RawArray array) {
    Batch batch = load(array);
    run(batch);
    return batch;
  }

  private static String shaderName(int length) {
    return length < KILO ? Integer.toString(length) : length / KILO + "k";
  }

  private double turn() {
    return inverse ? Math.TAU : -Math.TAU;
  }

  private Batch load(RawArray array) {
    int[] shape = array.shape();
    int length = array.size() == 0 || shape.length == 0 ? 0 : shape[shape.length - 1];
    if (!Passes.exist(length)) {
      throw badShape(array, "GPU_FFT needs rows, and the last axis", Passes.LONGEST);
    }
    Batch batch = new Batch(emulator, length, array.size() / length);
    int[] words = new int[2 * Passes.SHORTEST];
    for (int first = 0; first < array.size(); first += Passes.SHORTEST) {
      for (int i = 0; i < Passes.SHORTEST; i++) {
        words[2 * i] = Float.floatToRawIntBits((float) array.real(first + i));
        words[2 * i + 1] = Float.floatToRawIntBits((float) array.imaginary(first + i));
      }
      int address = batch.input(first / length) + first % length * Batch.POINT_BYTES;
      emulator.memory().write(address, words);
    }
    return batch;
  }

  private void run(Batch batch) {
    int length = batch.length();
    String name = shaderName(length);
    Program shader = shaders.apply(name);
    Probe probe = new Probe(batch, emulator.memory());
    String need = "its " + length + " points need GPU_FFT's shader_" + name + ", or one like it";
    try {
      batch.launch(shader, turn());
      Progress.during("transforming", () -> emulator.run(Long.MAX_VALUE));
    } catch (InputException e) {
      throw new InputException(
          e.diagnostics().stream().map(fault -> fault.withNote(origin, need)).toList());
    }
    if (!probe.agrees(turn())) {
      String message = "the shader's output is not this array's transform: " + need;
      throw new InputException(Diagnostic.error(origin, "shader", message));
    }
  }

  private RawArray read(Batch batch, int[] shape, boolean transposed) {
    int length = batch.length();
    ByteBuffer data =
        ByteBuffer.allocate(batch.jobs * length * Batch.POINT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    IntBuffer parts = data.asIntBuffer();
    for (int job = 0; job < batch.jobs; job++) {
      for (int first = 0; first < length; first += Passes.SHORTEST) {
        int address = batch.output(job) + first * Batch.POINT_BYTES;
        int[] words = emulator.memory().words(address, 2 * Passes.SHORTEST);
        for (int i = 0; i < Passes.SHORTEST; i++) {
          int place = transposed ? (first + i) * batch.jobs + job : job * length + first + i;
          parts.put(2 * place, words[2 * i]).put(2 * place + 1, words[2 * i + 1]);
        }
      }
    }
    return new RawArray(Scalar.FLOAT32, true, shape, data);
  }

  private InputException badShape(RawArray array, String need, int longest) {
    String message =
        "its shape is %s, but %s a power of two from %s to %s"
            .formatted(Tensor.describe(array.shape()), need, Passes.SHORTEST, longest);
    return new InputException(Diagnostic.error(origin, "shape", message));
  }
}
