package dev.lockstep.vc4.emu;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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

    boolean has(int index) {
      return Integer.compareUnsigned(index - first, words.length) < 0;
    }
  }

  private final TreeMap<Integer, Region> regions = new TreeMap<>();

  /** For each of a few hashes of a page, the region last found there. */
  private final @Nullable Region[] recent = new Region[256];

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
      if (region == null) {
        Integer above = regions.ceilingKey(index);
        region = new Region(index, new int[(above == null ? end : Math.min(end, above)) - index]);
        regions.put(index, region);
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
    for (Region region : regions.values()) {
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
    regions.remove(index(address));
    Arrays.fill(recent, null);
  }

  /** Tells whether the word at an address is mapped. */
  public boolean has(int address) {
    return find(index(address)) != null;
  }

  /** Reads the word that an address is in. */
  public int word(int address) {
    Region region = region(address);
    return region.words()[index(address) - region.first()];
  }

  public void write(int address, int... words) {
    copy(address, words, 0, words.length, true);
  }

  public void write(int address, byte[] bytes) {
    if (bytes.length > 0) {
      ByteBuffer image = image(address, bytes.length).put(address & 3, bytes);
      int[] words = new int[image.capacity() / Integer.BYTES];
      image.asIntBuffer().get(words);
      write(address, words);
    }
  }

  public int[] words(int address, int count) {
    int[] words = new int[count];
    copy(address, words, 0, count, false);
    return words;
  }

  public byte[] bytes(int address, int count) {
    byte[] bytes = new byte[count];
    image(address, count).get(address & 3, bytes);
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

  /** Copies words between memory and a part of an array. */
  public void copy(int address, int[] array, int offset, int count, boolean toMemory) {
    for (int done = 0; done < count; ) {
      Region region = region(address + done * Integer.BYTES);
      int start = index(address) + done - region.first();
      int length = Math.min(count - done, region.words().length - start);
      if (toMemory) {
        System.arraycopy(array, offset + done, region.words(), start, length);
      } else {
        System.arraycopy(region.words(), start, array, offset + done, length);
      }
      done += length;
    }
  }

  /** Reads the word at each of some addresses. */
  void gather(int[] addresses, int from, int[] words, int to, int count) {
    Region region = region(addresses[from]);
    for (int i = 0; i < count; i++) {
      int address = addresses[from + i];
      if (!region.has(index(address))) {
        region = region(address);
      }
      words[to + i] = region.words()[index(address) - region.first()];
    }
  }

  /** Lists the ranges, for a message. */
  String describe() {
    return regions.values().stream()
            .limit(RANGES_SHOWN)
            .map(r -> show(r.first() * Integer.BYTES) + " to " + show(r.end() * Integer.BYTES - 1))
            .collect(Collectors.joining(", "))
        + (regions.size() > RANGES_SHOWN ? ", ..." : "");
  }

  private Region region(int address) {
    Region region = find(index(address));
    if (region == null) {
      throw new Unmapped(address);
    }
    return region;
  }

  private @Nullable Region find(int index) {
    int hash = (index / (PAGE / Integer.BYTES)) & (recent.length - 1);
    Region region = recent[hash];
    if (region == null || !region.has(index)) {
      Map.Entry<Integer, Region> below = regions.floorEntry(index);
      region = (below != null && below.getValue().has(index)) ? below.getValue() : null;
      recent[hash] = region;
    }
    return region;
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
