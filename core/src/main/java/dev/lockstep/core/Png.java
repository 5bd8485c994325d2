package dev.lockstep.core;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Reads and draws pictures, with no display. */
public final class Png {
  private static final int FONT_SIZE = 13;

  static {
    System.setProperty("java.awt.headless", System.getProperty("java.awt.headless", "true"));
  }

  private Png() {}

  /**
   * Reads a picture.
   *
   * @throws InputException if it is no PNG file, or has too many pixels
   */
  public static BufferedImage read(Path file, int mostPixels) {
    Span place = Span.ofFile(file.toString());
    ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
    reader.setInput(
        new MemoryCacheImageInputStream(new ByteArrayInputStream(Source.bytes(file))), true, true);
    try {
      if ((long) reader.getWidth(0) * reader.getHeight(0) > mostPixels) {
        throw new InputException(
            Diagnostic.error(place, "limit", "a picture has at most " + mostPixels + " pixels"));
      }
      return reader.read(0);
    } catch (IOException e) {
      throw new InputException(
          Diagnostic.error(place, "png", "this is not a PNG file, or it is damaged"));
    }
  }

  /**
   * Draws on white, and writes the picture whole or not at all.
   *
   * @throws InputException if it cannot be written, or Java has no font on this system
   */
  public static void write(Path file, int width, int height, Consumer<Graphics2D> drawing) {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen;
    try {
      pen = image.createGraphics();
      pen.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, FONT_SIZE));
      label(pen, "loads the font", 0, 0, 0);
    } catch (LinkageError | InternalError | RuntimeException e) {
      throw new InputException(
          Diagnostic.error(Span.ofFile(file.toString()), "plot", "Java cannot draw: " + e)
              .withFix("install fontconfig and a font"));
    }
    pen.setBackground(Color.WHITE);
    pen.clearRect(0, 0, width, height);
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    drawing.accept(pen);
    OutputFile.writeBytes(file, stream -> ImageIO.write(image, "png", stream));
  }

  /** Writes black text; {@code anchor} is the part of it that lies left of x. */
  public static void label(Graphics2D pen, String text, double x, double y, double anchor) {
    pen.setColor(Color.BLACK);
    pen.drawString(text, (float) (x - anchor * pen.getFontMetrics().stringWidth(text)), (float) y);
  }
}
