//SOURCES ../lib/Fast.java
//SOURCES fig1.java fig2.java fig3.java fig4.java fig5.java fig6.java table1.java tolerance.java
//SOURCES controls.java passes.java
//FILES paper.html=paper.html

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.chip.Chip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Families;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.report.Output;
import eigenlight.report.Page;
import eigenlight.report.Summary;
import eigenlight.report.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

@Command(name = "paper", description = "Runs every experiment and writes one HTML report.")
final class paper implements Runnable {
  /**
   * A script that writes {@code summary.csv} and a figure named after itself. To add one, give it
   * an entry below and name its file in the SOURCES line above. The caption is HTML.
   */
  private record Section(Runnable script, String label, String caption) {
    Command command() {
      return script.getClass().getAnnotation(Command.class);
    }
  }

  private final List<Section> sections =
      List.of(
          new Section(
              new fig1(),
              "Figure 1",
              """
              Our shipped 2×2 model on the paper's chip, solving one matrix. (A) The mesh between its electronics, with
              each waveguide shaded by its intensity. (B) The light that is left after each layer.
              <i>Computed on an ideal chip.</i>\
              """),
          new Section(
              new fig2(),
              "Figure 2",
              """
              The paper's three networks on 2×2 matrices. (A) Training loss and (B) test accuracy:
              each repeat is dotted, and their mean is solid. (C) The distribution of the average
              deviation, cut at 1 as in the paper. (D) Every test eigenvalue against its prediction.
              (E) The distribution of the relative deviation. (F) Accuracy with Gaussian noise on
              the phases, as the mean and standard deviation of 20 draws.
              <i>Computed on an ideal chip.</i>\
              """),
          new Section(
              new fig3(),
              "Figure 3",
              """
              The same networks on 3×3 and 4×4 matrices. (A) Training loss and test accuracy of
              5L-nonlinear: each repeat is dotted, and their mean is solid. (B) Its accuracy with
              Gaussian noise on the phases, as the mean and standard deviation of 20 draws.
              (C, F) The distribution of the maximum deviation, cut at 1. (D, G) Every test
              eigenvalue against its prediction. (E, H) The distribution of the relative deviation.
              <i>Computed on an ideal chip.</i>\
              """),
          new Section(
              new fig4(),
              "Figure 4",
              """
              (A) The absorber's transmission against intensity, and (B) an interferometer's against
              its heater's voltage, each with a fit. <b>A and B refit the paper's own constants:</b>
              their points are drawn from those constants with noise added, so the agreement tests
              the fitting and confirms nothing about the devices. (C–E) Deviations on one simulated
              chip, before and after tuning. (F) Its accuracies beside the paper's measured ones.
              They are those of one model on one chip, and so differ from Table 1's means.
              <i>Simulated, but for the bars labelled “paper”.</i>\
              """),
          new Section(
              new table1(),
              "Table 1",
              """
              The table's accuracies as bars, ours as means over the repeats. An untuned chip has
              only each heater's offset and Pπ calibrated. The sizes of its flaws are our
              assumption, so it is no reproduction of the paper's measurements.
              <i>Computed or simulated, but for the bars labelled “paper”.</i>\
              """),
          new Section(
              new fig5(),
              "Figure 5",
              """
              All-optical networks with 0 to 4 padded blocks, labelled by their number of
              parameters. (A–C) Training loss and (D–F) test loss, as means over the repeats, with
              the baselines in grey. (G–I) Every test eigenvalue against its prediction.
              <i>Computed on ideal meshes with noiseless gain.</i>\
              """),
          new Section(
              new fig6(),
              "Figure 6",
              """
              8×8 matrices with normal elements, on our reading of the paper's networks and on two
              of ours: best is all-optical, and phase-fed has electronics that set every phase from
              the matrix. (A) Training loss and (B) test loss, with the baselines in
              grey. (C) True against predicted eigenvalues. (D) The light's effective rank and
              (E) its power against depth; the paper's deeper networks repeat the first one's
              saw-tooth. (F) Panel C less the mean spectrum, which even a constant predicts.
              <i>Computed on ideal meshes with noiseless gain.</i>\
              """),
          new Section(
              new passes(),
              "Passes",
              """
              Our answer to Figure 6. Deep networks need skip connections, which waveguides cannot
              make. A chip that is read several times has them, since each pass's phases depend on
              all the earlier powers. (A) Error against passes for four meshes, and for passes that
              do not see each other. (B) The same on the 8×8 matrices of Figure 6. (C) Error against
              electronic multiplications, beside a network with no light and Jacobi's rotations.
              The baselines follow the models' exact steps. <i>Computed on ideal chips.</i>\
              """),
          new Section(
              new tolerance(),
              "Tolerance",
              """
              Our shipped models on flawed chips; the paper has no such figure. The maps give the
              accuracy against the sizes of two flaws, with no correction. The next row gives the
              share of chips that reach an error, after each stage of correction. Yield is the share
              within a point of the ideal accuracy. The last row has the paper's recipe, untuned,
              against the size of all flaws. <b>The sizes that explain the paper's measurements are
              a fit.</b> <i>Simulated, but for the points labelled “paper”.</i>\
              """),
          new Section(
              new controls(),
              "Controls",
              """
              Test RMSE with one part of a model removed or left untrained at a time; the paper has
              no such figure. The electronic network has no light, and does no more multiplications
              than the model's own electronics. The exact steps are the reordering, shift and scale
              of a matrix before it enters the chip. <i>Computed on ideal chips.</i>\
              """));

  @Mixin ExperimentOptions options;

  @Spec CommandSpec spec;

  public static void main(String[] args) {
    Cli.run(new paper(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    output.file("report.html");
    // All at once, so that a run that is stopped leaves no section of the run before.
    output.clear();
    for (Section section : sections) {
      String name = section.command().name();
      new Output(new Output.Folder(output.folder().resolve(name), name, Page.PLAIN)).clear();
    }
    Table speed = speed();
    Table all = labelled(speed.copy(), "speed");
    StringBuilder html = new StringBuilder();
    String page;
    try (InputStream template = paper.class.getResourceAsStream("/paper.html")) {
      page = new String(Objects.requireNonNull(template).readAllBytes(), UTF_8);
      for (Section section : sections) {
        Path folder = output.folder().resolve(section.command().name());
        runInto(folder, section);
        Summary summary = Summary.read(folder);
        html.append(html(section, folder, summary));
        all.append(labelled(summary.table(), section.command().name()));
      }
    } catch (IOException e) {
      throw InputException.of("cannot read an experiment's results", e);
    }
    output.save("summary", all);

    String size =
        options.quick
            ? "<b>This is a quick run, smaller than the paper's experiments: do not quote it.</b>"
            : "Each experiment ran at its full size.";
    String contents =
        sections.stream()
            .map(section -> link("#" + section.command().name(), section.label()))
            .collect(Collectors.joining(" · "));
    String filled =
        page.replace("{{run}}", size + " The seed is " + options.seed + ".")
            .replace("{{contents}}", contents)
            .replace("{{reading}}", Text.brief(Chip.SECONDS_PER_READING))
            .replace("{{speed}}", Tables.html(speed.setName(""), speed.rowCount()))
            .replace("{{sections}}", html);
    Path report = output.write("report.html", out -> out.write(filled.getBytes(UTF_8)));
    System.out.println("The report is " + report);
  }

  // Experiments share the names of cases, so each row of the whole summary says where it is from.
  private static Table labelled(Table numbers, String experiment) {
    return numbers.addColumns(
        StringColumn.create("experiment", Collections.nCopies(numbers.rowCount(), experiment)));
  }

  // Runs a script with this run's options, in a folder of its own.
  private void runInto(Path folder, Section section) {
    System.out.println("\n" + section.command().description()[0]);
    List<String> args = new ArrayList<>(List.of("--out=" + folder));
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
      if (!option.longestName().equals("--out")) {
        args.add(option.longestName() + "=" + option.getValue());
      }
    }
    int status = Cli.execute(section.script(), args.toArray(String[]::new));
    InputException.require(
        status == 0, section.command().name() + " failed, so there is no report");
  }

  private static String html(Section section, Path folder, Summary summary) throws IOException {
    String name = section.command().name();
    return Text.format(
        """
        <h2 id="%s">%s</h2>
        %s<figure>
        <img alt="%2$s" src="data:image/png;base64,%s">
        <figcaption><b>%s.</b> %s</figcaption>
        </figure>
        <p class="files">%s</p>
        <details><summary>The numbers: <i>value</i> is ours, and <i>paper</i> the published one</summary>
        %s</details>
        """,
        name,
        section.command().description()[0].replaceAll("\\.$", ""),
        section.script() instanceof table1 ? tableOne(summary) : "",
        Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve(name + ".png"))),
        section.label(),
        section.caption(),
        links(name, folder),
        Tables.html(summary.table().setName(""), Integer.MAX_VALUE));
  }

  // The figure in each format, its numbers, and each panel's table and drawing.
  private static String links(String name, Path folder) {
    String figure = name + "/" + name;
    List<String> links = new ArrayList<>();
    links.add(
        Text.format(
            "Whole figure: %s, %s, %s",
            link(figure + ".pdf", "PDF"),
            link(figure + ".svg", "SVG"),
            link(figure + ".png", "PNG")));
    for (char panel = 'a'; Files.exists(folder.resolve(name + panel + ".pdf")); panel++) {
      links.add(
          Text.format(
              "%C:&nbsp;%s,&nbsp;%s",
              panel, link(figure + panel + ".csv", "CSV"), link(figure + panel + ".pdf", "PDF")));
    }
    links.add("Numbers:&nbsp;" + link(name + "/summary.csv", "CSV"));
    return String.join(" · ", links);
  }

  private static String link(String target, String text) {
    return "<a href=\"" + target + "\">" + text + "</a>";
  }

  private static String tableOne(Summary ours) {
    return accuracies("Test accuracy, as published", "Measured", Summary::published)
        + accuracies("Test accuracy, ours", "Simulated chip, untuned", ours::value);
  }

  private interface Lookup {
    double value(int order, String network, String metric);
  }

  // The rows and columns of the paper's Table 1.
  private static String accuracies(String title, String chipHeading, Lookup lookup) {
    StringBuilder html = new StringBuilder("<div class=\"wide\"><table>\n");
    html.append("<caption>").append(title).append("</caption>\n<tr><td>");
    for (String size : List.of("2 × 2 (strict)", "3 × 3", "4 × 4")) {
      html.append("<th colspan=\"2\">").append(size);
    }
    html.append("\n<tr><td>").append(("<th>Theoretical<th>" + chipHeading).repeat(3));
    List<String> networks = List.of("0L", "5L", "5L-nonlinear");
    List<String> headings = List.of("0L", "5L linear", "5L with nonlinear");
    for (int row = 0; row < networks.size(); row++) {
      html.append("\n<tr><th>").append(headings.get(row));
      for (int order = 2; order <= 4; order++) {
        for (String metric : List.of("accuracy", "chip-accuracy")) {
          double value = lookup.value(order, networks.get(row), metric);
          html.append("<td>").append(Double.isNaN(value) ? "–" : Text.percent(value));
        }
      }
    }
    return html.append("\n</table></div>\n").toString();
  }

  private static Table speed() {
    // Nothing here measures a time of flight, so that row holds only the paper's.
    Summary speed = new Summary().add(0, "time-of-flight", "seconds", Double.NaN);
    for (int order : new int[] {2, 3, 4, 8}) {
      List<SymmetricMatrix> matrices =
          Stream.generate(Families.uniform(order, 1)).limit(10_000).toList();
      double fastest = Double.POSITIVE_INFINITY;
      for (int pass = 0; pass < 5; pass++) {
        long start = System.nanoTime();
        int solved = Samples.of(matrices).size();
        fastest = Math.min(fastest, (System.nanoTime() - start) / 1e9 / solved);
      }
      speed.add(order, "electronic", "seconds", fastest);
    }
    return speed.table();
  }
}
