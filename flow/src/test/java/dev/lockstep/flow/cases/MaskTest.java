package dev.lockstep.flow.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.flow.Geometry;
import dev.lockstep.flow.Size;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskTest {
  @TempDir Path folder;

  private String picture(int type, Color paper, Size size, Consumer<Graphics2D> drawing)
      throws IOException {
    BufferedImage image = new BufferedImage(16, 8, type);
    Graphics2D pen = image.createGraphics();
    pen.setBackground(paper);
    pen.clearRect(0, 0, 16, 8);
    pen.setColor(new Color(90, 90, 90));
    drawing.accept(pen);
    ImageIO.write(image, "png", folder.resolve("mask.png").toFile());
    Geometry.Shape solids = Mask.read(folder.resolve("mask.png")).solidsIn(size);
    StringBuilder text = new StringBuilder();
    size.forEach(
        (x, y, _) ->
            text.append(solids.contains(x, size.y() - 1 - y, 0) ? "#" : ".")
                .append(x == size.x() - 1 ? "\n" : ""));
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        BufferedImage.TYPE_INT_RGB,
        BufferedImage.TYPE_INT_ARGB,
        BufferedImage.TYPE_BYTE_GRAY,
        BufferedImage.TYPE_USHORT_GRAY,
        BufferedImage.TYPE_BYTE_BINARY,
        BufferedImage.TYPE_BYTE_INDEXED
      })
  void anyKindOfPictureGivesTheSameAndOutlinesAreFilled(int type) throws IOException {
    Color paper = type == BufferedImage.TYPE_INT_ARGB ? new Color(0, true) : Color.WHITE;
    assertThat(picture(type, paper, new Size(16, 8), pen -> pen.drawRect(2, 1, 4, 3)))
        .isEqualTo(
            "................\n" + "..#####.........\n".repeat(4) + "................\n".repeat(3));
  }

  @Test
  void itIsStretchedEitherWay() throws IOException {
    Consumer<Graphics2D> block = pen -> pen.fillRect(4, 4, 4, 4);
    assertThat(picture(BufferedImage.TYPE_INT_RGB, Color.WHITE, new Size(4, 2), block))
        .isEqualTo("....\n.#..\n");
    assertThat(picture(BufferedImage.TYPE_INT_RGB, Color.WHITE, new Size(32, 2), block))
        .isEqualTo(".".repeat(32) + "\n" + ".".repeat(8) + "#".repeat(8) + ".".repeat(16) + "\n");
  }

  @Test
  void aBlockedChannelAndAnotherKindOfFileAreRefused() throws IOException {
    assertThatThrownBy(
            () ->
                picture(
                    BufferedImage.TYPE_INT_RGB,
                    Color.WHITE,
                    new Size(16, 8),
                    pen -> pen.drawLine(3, 0, 10, 7)))
        .hasMessageContainingAll("mask.png", "no fluid gets from the left edge to the right");
    byte[] whole = Files.readAllBytes(folder.resolve("mask.png"));
    for (int length : new int[] {0, 7, 20, 50}) {
      Path cut = Files.write(folder.resolve("cut.png"), Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Mask.read(cut)).hasMessageContainingAll("cut.png", "not a PNG file");
    }
  }
}
