package dev.lockstep.imagine.asm;

import java.util.AbstractList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a listing. Each is parsed when it is first asked for, so that one far too long for
 * its machine is refused at the cost of the part that fits.
 */
final class Entries extends AbstractList<Listing.Entry> {
  private final String text;

  /** Where each line begins, and where one more would. */
  private final int[] starts;

  private final Listing.@Nullable Entry[] parsed;

  Entries(String text) {
    this.text = text;
    IntStream.Builder found = IntStream.builder();
    for (int start = 0; start < text.length(); ) {
      found.add(start);
      while (start < text.length() && text.charAt(start) != '\n' && text.charAt(start) != '\r') {
        start++;
      }
      start += text.startsWith("\r\n", start) ? 2 : 1;
    }
    starts = found.add(text.length()).build().toArray();
    parsed = new Listing.Entry[starts.length - 1];
  }

  @Override
  public int size() {
    return parsed.length;
  }

  @Override
  public Listing.Entry get(int index) {
    Listing.Entry entry = parsed[index];
    if (entry == null) {
      entry = parse(starts[index], starts[index + 1]);
      parsed[index] = entry;
    }
    return entry;
  }

  private Listing.Entry parse(int start, int next) {
    int first = (start == 0 && text.charAt(0) == '\uFEFF') ? 1 : start;
    String indented = text.substring(first, next).stripTrailing();
    String body = indented.stripLeading();
    int last = first + indented.length();
    Line line = LineParser.parse(body);
    return new Listing.Entry(
        text.substring(start, last - body.length()),
        line,
        line.text().equals(body) ? null : body,
        text.substring(last, next));
  }
}
