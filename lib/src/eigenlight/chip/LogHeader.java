package eigenlight.chip;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The comment lines that start a {@link ReadingLog}. Version 1 had no design. Version 3 brought
 * columns of milliamps, and escapes such as %2C, so that no user's text starts a spreadsheet's
 * cell.
 *
 * @param run the settings that decide which readings are asked for
 * @param designJson the keys of the chip file, or "" for the paper's chip of version 1
 */
record LogHeader(String chipName, String run, String designJson) {
  static final String START = "# eigenlight-readings, version ";

  private static final int VERSION = 3;
  private static final JsonFormat DESIGN = new JsonFormat("eigenlight-chip", 1);
  private static final Pattern VERSION_LINE = Pattern.compile(START + "(\\d{1,9})");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  /** The sign of an escape, a line break, or the end of a cell with a formula after it. */
  private static final String UNSAFE = "[%\r\n]|[,;\t](?=[\\s\"]*+[-+=@])";

  static LogHeader of(Chip chip, String run) throws IOException {
    return new LogHeader(chip.name(), run, JSON.std.asString(chip.design().toJson()));
  }

  /** Reads the header of a log, which {@code source} names in errors. */
  static LogHeader parse(String log, String source) {
    Matcher first = VERSION_LINE.matcher(log);
    int version = first.lookingAt() ? Integer.parseInt(first.group(1)) : 0;
    InputException.require(
        version >= 1 && version <= VERSION,
        source + " has an unknown version; this release reads up to version " + VERSION);
    return new LogHeader(
        value("chip", log, version), value("run", log, version), value("design", log, version));
  }

  /** The design in the log. */
  ChipDesign design(String source) throws IOException {
    InputStream json = new ByteArrayInputStream(designJson.getBytes(UTF_8));
    return designJson.isEmpty()
        ? ChipDesign.paper()
        : DESIGN.read(json, source + ", its design", ChipDesign::fromJson);
  }

  /** The comments, and the line of headings for a chip of this design. */
  String text(ChipDesign design) {
    List<String> columns = new ArrayList<>(List.of("reading", "time"));
    columns.addAll(ReadingTable.headings(design.drive(), design.heaters()));
    columns.addAll(ReadingTable.headings("lit", design.isSwitched() ? design.inputs() : 0));
    columns.addAll(ReadingTable.headings("watts", design.ports()));
    // A lone quote would make one cell of all the lines that follow. JSON's quotes come in pairs.
    return Text.format(
        "%s%d\n# chip: %s\n# run: %s\n# design: %s\n%s\n",
        START,
        VERSION,
        escape(chipName, UNSAFE + "|\""),
        escape(run, UNSAFE + "|\""),
        escape(designJson, UNSAFE),
        String.join(",", columns));
  }

  private static String escape(String text, String unsafe) {
    return Pattern.compile(unsafe)
        .matcher(text)
        .replaceAll(found -> Text.format("%%%02X", (int) found.group().charAt(0)));
  }

  private static String value(String key, String log, int version) {
    String start = "# " + key + ": ";
    List<String> lines =
        log.lines()
            .takeWhile(line -> line.startsWith("#"))
            .filter(line -> line.startsWith(start))
            .toList();
    String value = lines.isEmpty() ? "" : lines.get(0).substring(start.length());
    return version < 3 ? value : ESCAPE.matcher(value).replaceAll(LogHeader::unescape);
  }

  private static String unescape(MatchResult escape) {
    return Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1))));
  }
}
