package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.ir.Cell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A struct or a union. It is incomplete until it gets its fields. */
public final class Struct implements CType {
  private final boolean isUnion;
  private String name;
  private final List<Field> fields = new ArrayList<>();
  private int bytes;
  private int alignment = 1;

  /** A member. That of an anonymous struct or union has an empty name. */
  public record Field(String name, Qualified type, int offset) {}

  /** A member before its place is known. */
  public record Member(String name, Qualified type, int alignment) {}

  public Struct(boolean isUnion, String tag) {
    this.isUnion = isUnion;
    name = (isUnion ? "union " : "struct ") + tag;
  }

  /** Gives one without a tag the name of its typedef, for messages. */
  public void christen(String alias) {
    name = name.endsWith(" ") ? alias : name;
  }

  /** Lays the members out, and tells whether they fit in {@link #MAX_BYTES}. */
  public boolean complete(List<Member> members, int leastAlignment) {
    alignment = leastAlignment;
    long end = 0;
    for (Member member : members) {
      long offset = isUnion ? 0 : Math.ceilDiv(end, member.alignment()) * member.alignment();
      fields.add(new Field(member.name(), member.type(), (int) offset));
      end = Math.max(end, offset + member.type().type().bytes());
      alignment = Math.max(alignment, member.alignment());
    }
    bytes = Math.ceilDiv(Math.clamp(end, 1, MAX_BYTES), alignment) * alignment;
    return end <= MAX_BYTES;
  }

  public boolean isUnion() {
    return isUnion;
  }

  public List<Field> fields() {
    return fields;
  }

  /** Finds a member, also inside anonymous ones. */
  public @Nullable Field find(String wanted) {
    for (Field field : fields) {
      Field inner =
          (field.name().isEmpty() && field.type().type() instanceof Struct anonymous)
              ? anonymous.find(wanted)
              : null;
      if (inner != null) {
        return new Field(wanted, inner.type(), field.offset() + inner.offset());
      }
      if (field.name().equals(wanted)) {
        return field;
      }
    }
    return null;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public void addParts(int offset, List<Part> parts) {
    if (isUnion) {
      Basic word = Basic.integer(Math.min(alignment, Integer.BYTES), true);
      new Array(word, bytes / word.bytes()).addParts(offset, parts);
    } else {
      fields.forEach(field -> field.type().type().addParts(offset + field.offset(), parts));
    }
  }

  /** Returns the integer of its alignment, since its members may differ. */
  @Override
  public Cell cell() {
    return Cell.integer(Math.min(alignment, Integer.BYTES));
  }

  @Override
  public String toString() {
    return name.endsWith(" ") ? name + "(unnamed)" : name;
  }
}
