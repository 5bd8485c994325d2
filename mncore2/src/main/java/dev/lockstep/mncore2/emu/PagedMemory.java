package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Memory;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A memory of long words whose pages are allocated when first written. Addresses wrap. */
final class PagedMemory {
  private static final int PAGE = 1024;

  private final Memory kind;
  private final int unit;
  private final @Nullable Background background;
  private final @Nullable Tracer tracer;
  private long[] @Nullable [] pages = new long[0][];

  PagedMemory(Memory kind, int unit, @Nullable Background background, @Nullable Tracer tracer) {
    this.kind = kind;
    this.unit = unit;
    this.background = background;
    this.tracer = tracer;
  }

  void copyFrom(PagedMemory other) {
    pages = other.pages.clone();
    for (int i = 0; i < pages.length; i++) {
      long[] page = pages[i];
      pages[i] = page == null ? null : page.clone();
    }
  }

  long bytes() {
    return Arrays.stream(pages).filter(Objects::nonNull).count() * PAGE * Long.BYTES;
  }

  long get(int address) {
    long[] word = new long[1];
    read(address, word, 0, 1);
    return word[0];
  }

  void read(int address, long[] to, int offset, int count) {
    for (int done = 0; done < count; ) {
      int at = (address + done) & (kind.size() - 1);
      int length = Math.min(count - done, PAGE - at % PAGE);
      long[] page =
          background != null ? page(at / PAGE) : at / PAGE < pages.length ? pages[at / PAGE] : null;
      if (page == null) {
        Arrays.fill(to, offset + done, offset + done + length, 0);
      } else {
        System.arraycopy(page, at % PAGE, to, offset + done, length);
      }
      done += length;
    }
  }

  void write(int address, long[] from, int offset, int count) {
    for (int done = 0; done < count; ) {
      int at = (address + done) & (kind.size() - 1);
      int length = Math.min(count - done, PAGE - at % PAGE);
      System.arraycopy(from, offset + done, page(at / PAGE), at % PAGE, length);
      done += length;
    }
    if (tracer != null) {
      tracer.wrote(kind, unit, address & (kind.size() - 1), count);
    }
  }

  private long[] page(int number) {
    if (number >= pages.length) {
      pages = Arrays.copyOf(pages, Math.max(1, 2 * Integer.highestOneBit(number)));
    }
    long[] page = pages[number];
    if (page == null) {
      page = new long[PAGE];
      for (int i = 0; background != null && i < PAGE; i++) {
        page[i] = background.at(number * PAGE + i);
      }
      pages[number] = page;
    }
    return page;
  }
}
