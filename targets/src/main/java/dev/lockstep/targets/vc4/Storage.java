package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Chip;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Where a kernel's memories lie, and which of them a texture unit may read. Constants follow the
 * code. Local and private arrays are in the scratch memory, and spilled registers after them.
 */
final class Storage {
  /** The bytes at the start of the code that jump over the constants. */
  static final int CONSTANTS_AT = 4 * Chip.INSTRUCTION_BYTES;

  private static final long MAX_SCRATCH_BYTES = 64 << 20;

  private static final int MAX_CONSTANT_BYTES = 1 << 20;

  private final Kernel.Signature signature;
  private final Setting setting;
  private final Map<Memory, Integer> offsets = new HashMap<>();
  private final Set<Memory> readAfterWriting = new HashSet<>();
  private final ByteArrayOutputStream constants = new ByteArrayOutputStream();
  private final Set<Span> scattered = new LinkedHashSet<>();
  private long scratchBytes;

  /** Takes the program of one work-item. */
  Storage(Kernel kernel, Setting setting) {
    this.signature = kernel.signature();
    this.setting = setting;
    follow(kernel.body(), new HashSet<>());
    for (Node node : kernel.body().all()) {
      Access place = node.place();
      if (place != null && !offsets.containsKey(place.memory()) && parameter(place.memory()) < 0) {
        lay(place.memory(), place.span());
      }
    }
  }

  private void lay(Memory memory, Span span) {
    byte[] contents = memory.contents();
    offsets.put(memory, contents != null ? constants.size() : (int) scratchBytes);
    if (contents != null) {
      constants.writeBytes(Arrays.copyOf(contents, (int) padded(contents.length)));
    } else {
      int copies = memory.space() == Space.LOCAL ? setting.teams() : setting.qpus() * Chip.LANES;
      scratchBytes += copies * padded(memory.bytes());
    }
    if (scratchBytes > MAX_SCRATCH_BYTES || constants.size() > MAX_CONSTANT_BYTES) {
      String excess =
          contents != null
              ? "the constant tables take more than " + (MAX_CONSTANT_BYTES >> 20)
              : "the local and private arrays of all QPUs take more than "
                  + (MAX_SCRATCH_BYTES >> 20);
      throw new InputException(
          Diagnostic.error(span, "limit", "with '" + memory.name() + "', " + excess + " MiB"));
    }
  }

  /** Rounds a size up to whole words. */
  static long padded(long bytes) {
    return Math.ceilDiv(bytes, Integer.BYTES) * Integer.BYTES;
  }

  private void follow(Region region, Set<Memory> written) {
    for (Node node : region.nodes()) {
      Access place = node.place();
      if (place != null && !(node instanceof Node.Load)) {
        written.add(place.memory());
      } else if (place != null && (place.isVolatile() || written.contains(place.memory()))) {
        readAfterWriting.add(place.memory());
      } else if (node instanceof Node.Loop loop) {
        for (Node inner : loop.body().all()) {
          Access later = inner instanceof Node.Load ? null : inner.place();
          if (later != null) {
            written.add(later.memory());
          }
        }
      }
      node.regions().forEach(inner -> follow(inner, written));
    }
  }

  /** Tells whether a texture unit's cache could hold an old value of a memory. */
  boolean mayBeStale(Memory memory) {
    return readAfterWriting.contains(memory);
  }

  private int parameter(Memory memory) {
    return signature.parameters().stream().map(Parameter::memory).toList().indexOf(memory);
  }

  /** Builds the address of a memory's first byte, for the work-item in a lane. */
  Value base(Builder out, Memory memory, Value lane) {
    int parameter = parameter(memory);
    Value qpu = Uniforms.leaf(out, Uniforms.QPU);
    Value team = out.apply(Op.DIV, qpu, setting.teamSize());
    if (parameter >= 0) {
      Value given = Uniforms.leaf(out, parameter);
      Value pitch = Uniforms.leaf(out, Uniforms.second(signature, parameter));
      return memory.space() == Space.LOCAL
          ? out.apply(Op.ADD, given, out.apply(Op.MUL, team, pitch))
          : given;
    }
    int offset = requireNonNull(offsets.get(memory));
    if (memory.contents() != null) {
      return out.apply(Op.ADD, Uniforms.leaf(out, Uniforms.CODE), CONSTANTS_AT + offset);
    }
    Value copy =
        memory.space() == Space.LOCAL
            ? team
            : out.apply(Op.ADD, out.apply(Op.MUL, qpu, Chip.LANES), lane);
    Value start = out.apply(Op.ADD, Uniforms.leaf(out, Uniforms.SCRATCH), offset);
    return out.apply(Op.ADD, start, out.apply(Op.MUL, copy, padded(memory.bytes())));
  }

  /** Returns the accesses that always take a transfer for each lane, for others to add to. */
  Set<Span> scattered() {
    return scattered;
  }

  byte[] constants() {
    return constants.toByteArray();
  }

  /** Returns the offset in the code of the routines for barriers, which follow the constants. */
  int barriersAt() {
    int bytes = Chip.INSTRUCTION_BYTES;
    return CONSTANTS_AT + Math.ceilDiv(constants.size(), bytes) * bytes;
  }

  int scratchBytes() {
    return (int) scratchBytes;
  }
}
