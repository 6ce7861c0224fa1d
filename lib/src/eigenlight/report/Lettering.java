package eigenlight.report;

import com.google.common.base.CharMatcher;
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Measures, wraps and draws text, in one font that looks the same on every machine. */
final class Lettering {
  /** Liberation Sans, which has Arial's widths and Greek letters. PDFBox's jar holds it. */
  static final Font FONT = load();

  /** The distance between the baselines of two lines, in drawing units. */
  static final int LINE = 13;

  static final double LEFT = 0;
  static final double CENTRE = 0.5;
  static final double RIGHT = 1;

  private static final FontRenderContext UNROUNDED = new FontRenderContext(null, true, true);

  private Lettering() {}

  static InputStream openFont() {
    String file = "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";
    return Objects.requireNonNull(Lettering.class.getResourceAsStream(file), file);
  }

  static double width(String text, Font font) {
    return covering(text, font).getStringBounds(text, UNROUNDED).getWidth();
  }

  static double width(List<String> lines, Font font) {
    return lines.stream().mapToDouble(line -> width(line, font)).max().orElse(0);
  }

  /** Breaks text into lines at its line ends, and at spaces where it would pass the width. */
  static List<String> wrap(String text, Font font, double width) {
    List<String> lines = new ArrayList<>();
    for (String paragraph : text.lines().toList()) {
      String line = "";
      for (String word : printable(paragraph).split(" ", -1)) {
        String longer = line.isEmpty() ? word : line + " " + word;
        if (!line.isEmpty() && width(longer, font) > width) {
          lines.add(line);
          longer = word;
        }
        line = longer;
      }
      lines.add(line);
    }
    return lines;
  }

  /** Draws lines downwards from {@code top}, aligned on {@code x}: left, centre or right. */
  static void draw(
      Graphics2D graphics, List<String> lines, Font font, double x, double top, double alignment) {
    double baseline = top + LINE / 2.0 + 0.35 * font.getSize2D();
    for (String line : lines) {
      if (!line.isBlank()) {
        graphics.setFont(covering(line, font));
        graphics.drawString(line, (float) (x - alignment * width(line, font)), (float) baseline);
      }
      baseline += LINE;
    }
  }

  // No font has a glyph for a tab or another control character, so each is set as a space.
  private static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
  }

  // Text in a script that our font lacks, such as Chinese, is set in the system's font.
  private static Font covering(String text, Font font) {
    return font.canDisplayUpTo(text) < 0
        ? font
        : new Font(Font.SANS_SERIF, font.getStyle(), font.getSize());
  }

  private static Font load() {
    try (InputStream in = openFont()) {
      return Font.createFont(Font.TRUETYPE_FONT, in);
    } catch (IOException | FontFormatException e) {
      throw new IllegalStateException("Java cannot load fonts; on Linux, install fontconfig", e);
    }
  }
}
