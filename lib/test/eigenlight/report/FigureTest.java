package eigenlight.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FigureTest {
  @TempDir Path folder;

  @Test
  void awkwardSeriesDrawAndKeepTheirValues() throws Exception {
    double[] x = {1, 2, 3};
    double[] wild = {0, Double.NaN, Double.POSITIVE_INFINITY};
    Figure figure =
        Figure.of(
            2,
            new Plot("flat <&>", "x", "y").logY().line("a", x, new double[] {2, 2, 2}),
            new Plot("empty", "x", "y").line("a", new double[0], new double[0]),
            new Plot("wild", "x", "y").logX().logY().line("a", x, wild),
            new Plot("bars", "x", "y")
                .logY()
                .add("a", Plot.Mark.MARKED, Style.GREY, x, x, new double[] {9, 9, 9}));
    new Output(folder).save("f", figure);
    assertEquals(2000, ImageIO.read(folder.resolve("f.png").toFile()).getWidth());
    DocumentBuilderFactory xml = DocumentBuilderFactory.newInstance();
    xml.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
    String text =
        xml.newDocumentBuilder()
            .parse(folder.resolve("f.svg").toFile())
            .getDocumentElement()
            .getTextContent();
    assertTrue(text.contains("flat <&>"));
    assertEquals(
        List.of("series,x,y", "a,1.0,0.0", "a,2.0,", "a,3.0,Infinity"),
        Files.readAllLines(folder.resolve("fc.csv")));
  }

  @Test
  void tablesKeepFullPrecision() throws IOException {
    new Output(folder).save("t", new Rows("n", "x").add(1, Math.PI * 1e-9).table("t"));
    assertEquals(
        List.of("n,x", "1," + Math.PI * 1e-9), Files.readAllLines(folder.resolve("t.csv")));
  }
}
