package eigenlight.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.report.Plot.Mark;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.knowm.xchart.XYChart;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class FigureTest {
  private static final double[] X = {1, 2, 3};

  @TempDir Path folder;

  @Test
  void awkwardSeriesDrawAndKeepTheirValues() throws Exception {
    double[] wild = {0, Double.NaN, Double.POSITIVE_INFINITY};
    Figure figure =
        Figure.of(
            3,
            new Plot("flat <&>", "x", "y").logY().line("a", X, new double[] {2, 2, 2}),
            new Plot("empty", "x", "").line("a", new double[0], new double[0]),
            new Plot("wild", "x", "y").logX().logY().line("a", X, wild),
            new Plot("bars", "x", "y").logY().add("a", Mark.MARKED, X, X, new double[] {9, 9, 9}),
            new Plot("vast", "x", "y").line("a", X, new double[] {-1e308, 1e-320, 1e299}),
            new Plot("光", "x", "y").line("a", X, new double[] {1, 1 + 1e-15, 1}),
            new Bars("no bars", "x"),
            new Bars("a gap", "x", "y").add("a", "one", Double.NaN).add("b", "two", -3),
            new HeatMap(
                "map", "x", List.of(1.0, 2.0), "y", List.of(1.0), List.of(0.5, Double.NaN)));
    new Output(folder).save("f", figure);
    // 180 mm at 400 dpi.
    assertEquals(2835, ImageIO.read(folder.resolve("f.png").toFile()).getWidth(), 5);
    assertTrue(texts(figure).containsAll(List.of("flat <&>", "光", "50.0")));
    assertEquals(
        List.of("series,x,y", "a,1.0,0.0", "a,2.0,", "a,3.0,Infinity"),
        Files.readAllLines(folder.resolve("fc.csv")));
    assertTrue(Files.exists(folder.resolve("fc.pdf")));
  }

  @Test
  void vectorFilesHaveRealTextAtTheSizeAskedFor() throws Exception {
    Plot plot = new Plot("Noise", "σ (rad)", "π − µ").line("2×2", X, new double[] {-10, 0, 10});
    Figure figure = Figure.of(3, plot, plot, plot).width(85).fontSize(8);
    List<String> words = List.of("Noise", "σ (rad)", "2×2", "−10");
    assertTrue(texts(figure).containsAll(words));
    assertTrue(Svg.text(new Sheet(figure)).contains("width=\"85.00mm\""));
    assertTrue(Svg.text(new Sheet(figure)).contains("Arial"));
    try (PDDocument pdf = Loader.loadPDF(figure.save(folder.resolve("f.pdf")).toFile())) {
      assertEquals(85 / 25.4 * 72, pdf.getPage(0).getMediaBox().getWidth(), 0.01);
      String text =
          new PDFTextStripper() {
            @Override
            protected void processTextPosition(TextPosition letter) {
              assertTrue(letter.getFont().isEmbedded());
              if (letter.getUnicode().equals("0")) {
                assertEquals(8, letter.getXScale(), 0.01);
              }
              super.processTextPosition(letter);
            }
          }.getText(pdf);
      words.forEach(word -> assertTrue(text.contains(word), text));
    }
    assertThrows(InputException.class, () -> figure.width(20));
  }

  @Test
  void controlCharactersAreSetAsSpaces() throws Exception {
    Plot plot = new Plot("a\tb", "c\u0001d", "y").line("e\tf", X, X);
    assertTrue(texts(plot.figure()).containsAll(List.of("a b", "c d", "e f")));
    try (PDDocument pdf = Loader.loadPDF(plot.save(folder.resolve("tab.pdf")).toFile())) {
      assertTrue(new PDFTextStripper().getText(pdf).contains("a b"));
    }
  }

  @Test
  void aChartOfOnesOwnSavesInEachFormat() throws Exception {
    XYChart chart = new XYChart(300, 200);
    chart.addSeries("mine", X, X).setLineColor(Color.RED);
    Figure figure = Figure.of(chart);
    assertTrue(redPixels(ImageIO.read(figure.save(folder.resolve("c.png")).toFile())).length > 0);
    assertTrue(Files.readString(figure.save(folder.resolve("c.svg"))).contains("stroke=\"red\""));
    try (PDDocument pdf = Loader.loadPDF(figure.save(folder.resolve("c.pdf")).toFile())) {
      assertTrue(redPixels(new PDFRenderer(pdf).renderImage(0, 2)).length > 0);
    }
  }

  @Test
  void aWildPredictionIsCountedAndDoesNotFlattenTheRest() throws Exception {
    Samples samples = Datasets.paper(2, 50).test().first(50);
    double[] predicted = new double[100];
    Arrays.setAll(predicted, i -> i == 7 ? 1e4 : samples.eigenvalue(i / 2, i % 2));
    Evaluation scores = new Evaluation(samples, predicted, 1);
    List<String> texts = texts(Plots.correlation("", Map.of("wild", scores)).figure());
    assertTrue(texts.contains("Off the chart: 1 of 100 (wild)."), texts::toString);
  }

  @Test
  void theLastOfManyPointsIsDrawnWhereItBelongs() {
    double[] values = new double[50_000];
    values[values.length - 1] = 1;
    Plot plot = new Plot("", "x", "y").add("", Mark.POINTS, Color.RED, values, values);
    Plot marker =
        new Plot("", "x", "y")
            .add("", Mark.POINTS, Color.RED, new double[] {0, 1}, new double[] {0, 1});
    BufferedImage cloud = image(plot);
    BufferedImage markers = image(marker);
    int[] red = redPixels(cloud);
    assertTrue(red[0] / cloud.getWidth() < cloud.getHeight() / 5, "no dot near the top");
    // XChart places the markers and we place the dots, so each checks the other.
    int[] marked = redPixels(markers);
    assertTrue(Arrays.stream(red).allMatch(pixel -> Arrays.binarySearch(marked, pixel) >= 0));
  }

  @Test
  void aSpikeInALongLineIsDrawn() {
    double[] x = IntStream.range(0, 100_000).asDoubleStream().toArray();
    double[] y = new double[x.length];
    y[31_415] = 1;
    BufferedImage line = image(new Plot("", "x", "y").add("", Mark.SOLID, Color.RED, x, y));
    assertTrue(redPixels(line)[0] / line.getWidth() < line.getHeight() / 5);
  }

  @Test
  void whatTheAxesCannotShowIsCounted() throws Exception {
    Plot lines =
        new Plot("", "x", "y")
            .line("in", X, new double[] {0.5, 7, Double.NaN})
            .line("out", X, new double[] {5, 6, 7})
            .yRange(0, 1);
    assertTrue(texts(lines.figure()).contains("Off the chart: 2 of 3 (in), all 3 (out)."));
    assertFalse(texts(lines.figure()).contains("out"));

    double[] values = {-1, 0, 0.2, 0.7, 1, 1.01, 9, Double.NaN};
    Plot histogram = new Plot("", "x", "n").histogram("h", values, 0, 1, 2);
    assertEquals(List.of(2.0, 2.0, 1.0, 2.0, 1.0), histogram.table().doubleColumn("n").asList());
    assertTrue(texts(histogram.figure()).contains("Off the chart: 4 of 8 (h)."));
  }

  @Test
  void aLegendNeverCoversData() {
    Random random = new Random(1);
    int inside = 0;
    for (int trial = 0; trial < 20; trial++) {
      double[] x = random.doubles(2 + 3 * trial).toArray();
      double[] y = random.doubles(x.length).toArray();
      Mark mark = trial % 2 == 0 ? Mark.SOLID : Mark.POINTS;
      BufferedImage bare = image(new Plot("", "x", "y").add("", mark, Color.RED, x, y));
      BufferedImage named =
          image(new Plot("", "x", "y").add("MMMMMMMM\nMMMMMMMM", mark, Color.RED, x, y));
      for (int pixel : redPixels(bare)) {
        int column = pixel % bare.getWidth();
        int row = pixel / bare.getWidth();
        assertEquals(bare.getRGB(column, row), named.getRGB(column, row), "trial " + trial);
      }
      inside += named.getHeight() == bare.getHeight() ? 1 : 0;
    }
    assertTrue(inside > 0 && inside < 20, "both places must be tried: " + inside);
  }

  @Test
  void countsHaveWholeTicks() throws Exception {
    List<String> ticks = texts(new Plot("", "round", "n").line("", X, X).figure());
    assertEquals(List.of("1", "2", "3", "1", "2", "3", "round", "n"), ticks);
  }

  @Test
  void aCaseKeepsItsColour() {
    Plot first = new Plot("", "x", "y").line("mine", X, X).line("5L", X, X);
    Plot second = new Plot("", "x", "y").line("other", X, X).line("mine", X, X);
    Map<String, Color> colours = Colours.of(List.of(first, second));
    assertEquals(
        first.coloured(colours).chosenColours().get(0),
        second.coloured(colours).chosenColours().get(1));
    assertNotEquals(colours.get("mine"), colours.get("other"));
    assertNotEquals(colours.get("5L"), colours.get("other"));
    assertEquals(
        Colours.of(List.of(new Bars("", "x").add("5L", "a", 1))).get("5L"), colours.get("5L"));
  }

  @Test
  void tablesKeepFullPrecision() throws IOException {
    new Output(folder).save("t", new Rows("n", "x").add(1, Math.PI * 1e-9).table("t"));
    assertEquals(
        List.of("n,x", "1," + Math.PI * 1e-9), Files.readAllLines(folder.resolve("t.csv")));
  }

  private static BufferedImage image(Plot plot) {
    return Png.image(new Sheet(plot.figure()), 1.5);
  }

  private static int[] redPixels(BufferedImage image) {
    int width = image.getWidth();
    int[] pixels = image.getRGB(0, 0, width, image.getHeight(), null, 0, width);
    return IntStream.range(0, pixels.length)
        .filter(i -> new Color(pixels[i]).getRed() - new Color(pixels[i]).getGreen() > 100)
        .toArray();
  }

  // The pieces of text in a figure's SVG.
  private static List<String> texts(Figure figure) throws Exception {
    DocumentBuilderFactory xml = DocumentBuilderFactory.newInstance();
    xml.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
    InputSource svg = new InputSource(new StringReader(Svg.text(new Sheet(figure))));
    NodeList nodes = xml.newDocumentBuilder().parse(svg).getElementsByTagName("text");
    return IntStream.range(0, nodes.getLength())
        .mapToObj(i -> nodes.item(i).getTextContent())
        .toList();
  }
}
