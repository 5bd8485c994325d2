package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.emu.Emulator;
import dev.lockstep.imagine.emu.Location;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.HostMemory;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One run of a launch's iterations: gathers the input streams, runs the machine, and scatters the
 * outputs. It computes addresses, and only copies data.
 */
final class Host {
  /** The most words in the streams of one run. */
  private static final int MOST_WORDS = 1 << 20;

  private static final int MOST_ITERATIONS = 1 << 13;

  private final Image image;
  private final Items items;
  private final HostMemory memory;
  private final long first;
  private final int count;
  private final Map<Items.View, Positions> positions = new HashMap<>();

  /** For each cluster of one iteration after another. */
  private final Map<Channel, int[]> words = new HashMap<>();

  private long bytes;

  /** Takes up to {@link #batch} iterations from a first one. */
  Host(Image image, HostMemory memory, long first) {
    this.image = image;
    this.items = image.work.items();
    this.memory = memory;
    this.first = first;
    int copies = image.pipeline.copies();
    count = Math.ceilDiv((int) Math.min(batch(image), items.iterations() - first), copies) * copies;
  }

  /** Returns how many iterations one run takes. */
  static int batch(Image image) {
    int copies = image.pipeline.copies();
    int most = MOST_WORDS / image.work.items().clusters() / Math.max(1, image.slots.size());
    return Math.ceilDiv(Math.clamp(most, 1, MOST_ITERATIONS), copies) * copies;
  }

  private Positions at(Items.View view) {
    return positions.computeIfAbsent(view, _ -> new Positions(items, view, first, count));
  }

  EmulatedDevice.Cost run(Consumer<Traceable> listener) {
    for (Node.Check check : image.work.checks()) {
      IntStream.range(0, items.copies())
          .forEach(copy -> check(check, at(new Items.View(copy, false))));
    }
    Imagine imagine = image.loaded.fork();
    Emulator emulator = imagine.emulator();
    Description machine = emulator.program().machine();
    int clusters = items.clusters();
    for (int port = 0; port < machine.get(Setting.STREAMS); port++) {
      List<Emission.Slot> slots = slots(port, false);
      List<Channel> residents = port == 0 ? image.residents : List.of();
      int[] stream = new int[(residents.size() + slots.size() * count) * clusters];
      for (int i = 0; i < residents.size(); i++) {
        int word = gather(residents.get(i), new Positions(items, Items.View.PLAIN, 0, 1))[0];
        Arrays.fill(stream, i * clusters, (i + 1) * clusters, word);
      }
      slots.forEach(
          slot -> words.put(slot.channel(), gather(slot.channel(), at(slot.channel().view))));
      interleave(slots, stream, residents.size() * clusters, true);
      emulator.stream(port, stream);
      bytes += (long) stream.length * Integer.BYTES;
    }
    emulator.write(
        new Location(Location.Kind.CONTROLLER, 0, Image.countRegister(machine), 1, false),
        0,
        0,
        count / image.pipeline.copies());
    listener.accept(imagine);
    long limit = Emulator.Options.DEFAULT.limit().instructions();
    if (imagine.run(limit) == limit) {
      throw new InputException(
          Diagnostic.error(
              image.span, "limit", "a loop has not ended in " + limit + " cycles, and may never"));
    }
    for (int port = 0; port < machine.get(Setting.STREAMS); port++) {
      List<Emission.Slot> slots = slots(port, true);
      slots.forEach(slot -> words.put(slot.channel(), new int[count * clusters]));
      interleave(slots, emulator.stream(port), 0, false);
      bytes += (long) slots.size() * count * clusters * Integer.BYTES;
    }
    image.work.channels().stream().filter(words::containsKey).forEach(this::finish);
    return new EmulatedDevice.Cost(emulator.cycles(), bytes);
  }

  private List<Emission.Slot> slots(int port, boolean isOutput) {
    return image.slots.stream()
        .filter(slot -> slot.port() == port && slot.channel().isOutput == isOutput)
        .toList();
  }

  /** Copies between the channels of a port and its stream, in the order of the pipelined loop. */
  private void interleave(List<Emission.Slot> slots, int[] stream, int start, boolean toStream) {
    int clusters = items.clusters();
    int lastStage = slots.stream().mapToInt(Emission.Slot::stage).max().orElse(-count);
    List<int[]> channels =
        slots.stream().map(slot -> requireNonNull(words.get(slot.channel()))).toList();
    int position = start;
    for (int pass = 0; pass < count + lastStage; pass++) {
      for (int i = 0; i < slots.size(); i++) {
        int iteration = pass - slots.get(i).stage();
        if (iteration >= 0 && iteration < count) {
          int at = iteration * clusters;
          System.arraycopy(
              toStream ? channels.get(i) : stream,
              toStream ? at : position,
              toStream ? stream : channels.get(i),
              toStream ? position : at,
              clusters);
          position += clusters;
        }
      }
    }
  }

  private void check(Node.Check check, Positions at) {
    BitSet failing = at.where(List.of());
    failing.andNot(at.where(List.of(check.holds())));
    if (!failing.isEmpty()) {
      throw Faults.at(check.span(), check.message(), at.describe(failing.nextSetBit(0)));
    }
  }

  private int[] gather(Channel channel, Positions at) {
    if (channel.content instanceof Channel.Leaf(Value leaf)) {
      return LongStream.of(at.of(leaf)).mapToInt(id -> (int) id).toArray();
    }
    Channel.Traffic traffic = (Channel.Traffic) channel.content;
    Access place = traffic.place();

    long[] offsets = at.of(place.offset());
    BitSet sure = traffic.isSpeculative() ? new BitSet() : at.where(traffic.conditions());
    int[] gathered = new int[offsets.length];
    for (int lane = 0; lane < offsets.length; lane++) {
      if (sure.get(lane) && !memory.isInside(place, offsets[lane])) {
        throw outside(place, at, lane);
      }
      gathered[lane] = (int) memory.read(place, offsets[lane]);
    }
    return gathered;
  }

  private InputException outside(Access place, Positions at, int lane) {
    return memory.outOfBounds(place, at.of(place.offset())[lane], at.describe(lane));
  }

  /** Stores an output, and reports the faults that only the clusters could tell. */
  private void finish(Channel channel) {
    Positions at = at(channel.view);
    int[] own = requireNonNull(words.get(channel));
    if (channel.content instanceof Channel.Fault(List<Channel.Complaint> checks)) {
      int lane = at.where(List.of()).stream().filter(each -> own[each] != 0).findFirst().orElse(-1);
      if (lane >= 0) {
        Channel.Complaint check = checks.get(own[lane] - 1);
        throw Faults.at(check.span(), check.message(), at.describe(lane));
      }
    } else if (channel.content instanceof Channel.Traffic traffic
        && (channel.isOutput || traffic.flag() != null)) {
      Access place = traffic.place();

      long[] offsets = at.of(place.offset());
      int[] flags = words.get(traffic.flag());
      BitSet lanes = at.where(traffic.conditions());
      for (int lane = lanes.nextSetBit(0); lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
        boolean isMade = flags == null || flags[lane] != 0;
        if (isMade && !memory.isInside(place, offsets[lane])) {
          throw outside(place, at, lane);
        }
        if (isMade && channel.isOutput) {
          memory.write(place, offsets[lane], own[lane]);
        }
      }
    }
  }
}
