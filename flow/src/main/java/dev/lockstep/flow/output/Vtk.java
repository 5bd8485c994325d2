package dev.lockstep.flow.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.core.OutputFile;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Size;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Writes every {@link Quantity} for ParaView, at the cells' centres and in units of the setup's
 * length.
 */
public final class Vtk {
  private static final int COMPONENTS = 3;

  private final Flow flow;
  private final OutputStream out;
  private final Size size;
  private final double spacing;

  private Vtk(Flow flow, OutputStream out) {
    this.flow = flow;
    this.out = out;
    size = flow.setup().size();
    spacing = 1 / flow.setup().length();
  }

  /**
   * Writes XML image data if the name ends in .vti, which ParaView goes by, and else the legacy
   * format.
   */
  public static void write(Path file, Flow flow) {
    boolean isXml = file.toString().toLowerCase(Locale.ROOT).endsWith(".vti");
    OutputFile.writeBytes(
        file, isXml ? out -> new Vtk(flow, out).xml() : out -> new Vtk(flow, out).legacy());
  }

  // The annotation that Error Prone asks for would be the only use of its library.
  @SuppressWarnings("AnnotateFormatMethod")
  private void text(String format, Object... values) throws IOException {
    out.write(String.format(Locale.ROOT, format, values).getBytes(UTF_8));
  }

  private String origin() {
    return spacing / 2 + " " + spacing / 2 + " " + (size.z() == 1 ? 0 : spacing / 2);
  }

  private void legacy() throws IOException {
    text(
        "# vtk DataFile Version 3.0\nLockstep flow at step %d\nBINARY\nDATASET STRUCTURED_POINTS\n",
        flow.steps());
    text("DIMENSIONS %d %d %d\nORIGIN %s\n", size.x(), size.y(), size.z(), origin());
    text("SPACING %s %1$s %1$s\nPOINT_DATA %d\n", spacing, size.cells());
    String type = flow.setup().precision() == Precision.SINGLE ? "float" : "double";
    for (Quantity quantity : Quantity.values()) {
      text(
          quantity == Quantity.VELOCITY
              ? "VECTORS %s %s\n"
              : "SCALARS %s %s 1\nLOOKUP_TABLE default\n",
          quantity,
          type);
      quantity.write(flow, COMPONENTS, ByteOrder.BIG_ENDIAN, out);
      text("\n");
    }
  }

  private static int components(Quantity quantity) {
    return quantity == Quantity.VELOCITY ? COMPONENTS : 1;
  }

  private long bytes(Quantity quantity) {
    return size.cells() * components(quantity) * flow.setup().precision().bytes();
  }

  private void xml() throws IOException {
    String extent = "0 " + (size.x() - 1) + " 0 " + (size.y() - 1) + " 0 " + (size.z() - 1);
    text(
        """
        <VTKFile type="ImageData" version="1.0" byte_order="BigEndian" header_type="UInt64">
        <ImageData WholeExtent="%s" Origin="%s" Spacing="%s %3$s %3$s">
        <Piece Extent="%1$s"><PointData Vectors="velocity" Scalars="pressure">
        """,
        extent, origin(), spacing);
    long offset = 0;
    for (Quantity quantity : Quantity.values()) {
      text(
          "<DataArray type=\"Float%d\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" offset=\"%d\"/>\n",
          flow.setup().precision().scalar().bits(), quantity, components(quantity), offset);
      offset += Long.BYTES + bytes(quantity);
    }
    text("</PointData></Piece></ImageData>\n<AppendedData encoding=\"raw\">_");
    for (Quantity quantity : Quantity.values()) {
      out.write(ByteBuffer.allocate(Long.BYTES).putLong(bytes(quantity)).array());
      quantity.write(flow, COMPONENTS, ByteOrder.BIG_ENDIAN, out);
    }
    text("\n</AppendedData></VTKFile>\n");
  }
}
