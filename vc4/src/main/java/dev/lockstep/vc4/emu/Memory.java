package dev.lockstep.vc4.emu;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Chip;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Main memory: the ranges that the host has mapped, to the word, and nothing between them. The top
 * two bits of a bus address only choose a cache, so they are ignored.
 *
 * <p>Reading or writing what is not mapped throws {@link IndexOutOfBoundsException}.
 */
public final class Memory {
  /** The bytes that addresses can tell apart. */
  public static final int SIZE = 1 << 30;

  /** Allocations are this aligned and at least this far apart, so that an overrun is caught. */
  private static final int PAGE = 4096;

  private static final int RANGES_SHOWN = 6;

  /** Words, from the one with index {@code first}. */
  private record Region(int first, int[] words) {
    int end() {
      return first + words.length;
    }

    boolean isEmpty() {
      return words.length == 0;
    }

    boolean has(int index) {
      return Integer.compareUnsigned(index - first, words.length) < 0;
    }
  }

  private static final Region NOWHERE = new Region(0, new int[0]);

  /** In the order of their addresses. */
  private final List<Region> regions = new ArrayList<>();

  private Region recent = NOWHERE;

  /** Makes this new memory equal to another. */
  void copyFrom(Memory other) {
    other.regions.forEach(
        region -> regions.add(new Region(region.first(), region.words().clone())));
  }

  public long mappedBytes() {
    return regions.stream().mapToLong(region -> region.words().length).sum() * Integer.BYTES;
  }

  static String show(int address) {
    return "0x" + Integer.toHexString(address);
  }

  /** Returns an address without the bits that choose a cache. */
  public static int physical(int address) {
    return address & (SIZE - 1);
  }

  private static int index(int address) {
    return physical(address) / Integer.BYTES;
  }

  /** Makes a range exist. What is new in it is zero, and the rest keeps its content. */
  public void map(int address, long bytes) {
    if (bytes < 0 || bytes > SIZE - physical(address)) {
      throw new IndexOutOfBoundsException(
          bytes + " bytes at " + show(address) + " do not fit the 1 GiB of memory");
    }
    int end = bytes == 0 ? 0 : (int) Math.ceilDiv(physical(address) + bytes, Integer.BYTES);
    for (int index = index(address); index < end; ) {
      Region region = find(index);
      if (region.isEmpty()) {
        int above = countUpTo(index);
        int limit = above == regions.size() ? end : Math.min(end, regions.get(above).first());
        region = new Region(index, new int[limit - index]);
        regions.add(above, region);
      }
      index = region.end();
    }
  }

  /**
   * Maps a range that is clear of all others, and returns its address, which is never 0.
   *
   * @throws InputException if there is no room
   */
  public int allocate(long bytes) {
    long address = PAGE;
    for (Region region : regions) {
      if (address + bytes + PAGE <= (long) region.first() * Integer.BYTES) {
        break;
      }
      address = (Math.ceilDiv(region.end() * Integer.BYTES, PAGE) + 1L) * PAGE;
    }
    if (address + bytes >= SIZE) {
      throw new InputException(
          Diagnostic.error(
              Span.ofFile("<memory>"),
              "limit",
              "its 1 GiB has no room for " + bytes + " more bytes"));
    }
    map((int) address, Math.max(bytes, 1));
    return (int) address;
  }

  /** Allocates room for some words, writes them, and returns their address. */
  public int store(int... words) {
    int address = allocate((long) words.length * Integer.BYTES);
    write(address, words);
    return address;
  }

  /** Gives back what {@link #allocate} returned. */
  void release(int address) {
    regions.remove(countUpTo(index(address)) - 1);
    recent = NOWHERE;
  }

  /** Tells whether the word at an address is mapped. */
  public boolean has(int address) {
    return !find(index(address)).isEmpty();
  }

  /** Reads the word that an address is in. */
  public int word(int address) {
    Region region = region(address);
    return region.words()[index(address) - region.first()];
  }

  public void write(int address, int... words) {
    copy(address, words, 0, 1, words.length, true);
  }

  /** Writes all of a buffer, at any alignment. */
  public void write(int address, ByteBuffer bytes) {
    for (int done = 0; done < bytes.limit(); done += PAGE) {
      int count = Math.min(PAGE, bytes.limit() - done);
      ByteBuffer image = image(address + done, count).put(address & 3, bytes, done, count);
      int[] words = new int[image.capacity() / Integer.BYTES];
      image.asIntBuffer().get(words);
      write(address + done, words);
    }
  }

  public int[] words(int address, int count) {
    int[] words = new int[count];
    copy(address, words, 0, 1, count, false);
    return words;
  }

  public byte[] bytes(int address, int count) {
    byte[] bytes = new byte[count];
    for (int done = 0; done < count; done += PAGE) {
      int length = Math.min(PAGE, count - done);
      image(address + done, length).get(address & 3, bytes, done, length);
    }
    return bytes;
  }

  /** Returns a copy of the whole words around a range of bytes. */
  private ByteBuffer image(int address, int count) {
    int[] words = words(address, Math.ceilDiv((address & 3) + count, Integer.BYTES));
    ByteBuffer image =
        ByteBuffer.allocate(words.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    image.asIntBuffer().put(words);
    return image;
  }

  /** Copies consecutive words of memory from or to those of an array that are a step apart. */
  void copy(int address, int[] array, int offset, int step, int count, boolean toMemory) {
    for (int done = 0; done < count; ) {
      Region region = region(address + done * Integer.BYTES);
      int start = index(address) + done - region.first();
      int length = Math.min(count - done, region.words().length - start);
      if (toMemory) {
        Strided.copy(array, offset + done * step, step, region.words(), start, 1, length);
      } else {
        Strided.copy(region.words(), start, 1, array, offset + done * step, step, length);
      }
      done += length;
    }
  }

  /** Reads the word at the address in each lane of a vector. */
  void gather(int[] addresses, int[] words) {
    Region region = region(addresses[0]);
    int[] source = region.words();
    for (int lane = 0; lane < Chip.LANES; lane++) {
      int place = index(addresses[lane]) - region.first();
      boolean isNear = place >= 0 && place < source.length;
      words[lane] = isNear ? source[place] : word(addresses[lane]);
    }
  }

  /** Lists the ranges, for a message. */
  String describe() {
    return regions.stream()
            .limit(RANGES_SHOWN)
            .map(r -> show(r.first() * Integer.BYTES) + " to " + show(r.end() * Integer.BYTES - 1))
            .collect(Collectors.joining(", "))
        + (regions.size() > RANGES_SHOWN ? ", ..." : "");
  }

  private Region region(int address) {
    Region region = find(index(address));
    if (region.isEmpty()) {
      throw new Unmapped(address);
    }
    return region;
  }

  private Region find(int index) {
    if (!recent.has(index)) {
      int below = countUpTo(index) - 1;
      recent = (below >= 0 && regions.get(below).has(index)) ? regions.get(below) : NOWHERE;
    }
    return recent;
  }

  /** Counts the regions that start at or below a word. */
  private int countUpTo(int index) {
    int low = 0;
    for (int high = regions.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (regions.get(middle).first() <= index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** An access to an address that is not mapped. */
  static final class Unmapped extends IndexOutOfBoundsException {
    final int address;

    Unmapped(int address) {
      super(show(address) + " is outside loaded memory");
      this.address = address;
    }
  }
}
