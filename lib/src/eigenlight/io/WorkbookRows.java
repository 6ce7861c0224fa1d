package eigenlight.io;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Every sheet of an .xlsx workbook (ECMA-376), with an empty row after each. A formula gives the
 * value that a spreadsheet last computed, and nothing is run.
 *
 * <p>It reads the XML itself, since fastexcel, the small library for this, fails on ISO dates and
 * cannot tell whether a formula's 0 was computed.
 */
final class WorkbookRows implements RowSource {
  private static final int MAX_BYTES = 128 << 20;
  private static final String UNREADABLE =
      "it is a zip archive but no readable .xlsx workbook; unpack it, or save it as CSV";

  // A format of dates or times: the id of a built-in one, or a code such as dd.mm.yyyy.
  private static final Pattern DATE_ID = Pattern.compile("1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8]");
  private static final Pattern DATE_CODE =
      Pattern.compile("(?i)(\"[^\"]*\"|\\[[^\\]]*\\]|[\\\\_*].|[^0#?dmyhs])*+[dmyhs]");

  private record Sheet(String name, String part) {}

  private final ZipFile zip;
  private final Queue<Sheet> sheets = new ArrayDeque<>();
  private final List<String> sharedTexts = new ArrayList<>();
  private final List<Boolean> isDateStyle = new ArrayList<>();
  private LocalDateTime dayZero = LocalDateTime.of(1899, 12, 30, 0, 0);
  // Programs that cannot compute formulas store 0 for each, and ask the spreadsheet to compute all.
  private boolean awaitsComputing;

  // Each sheet's name, under the number of rows that came before it.
  private final NavigableMap<Integer, String> names = new TreeMap<>();
  private XMLStreamReader xml;
  private @Nullable Line afterGap;
  private int line;
  private int width;

  /** Through a temporary file, as the stream may be a pipe and a zip's index is at its end. */
  static WorkbookRows open(InputStream in) throws IOException {
    Path copy = Files.createTempFile("eigenlight", ".xlsx");
    try {
      long size = MoreFiles.asByteSink(copy).writeFrom(ByteStreams.limit(in, MAX_BYTES + 1));
      RowSource.require(size <= MAX_BYTES, "a workbook may have at most 128 MB; save it as CSV");
      return new WorkbookRows(new ZipFile(copy.toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE));
    } catch (ZipException | XMLStreamException | RuntimeException e) {
      throw new IOException(UNREADABLE, e);
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private WorkbookRows(ZipFile zip) throws IOException, XMLStreamException {
    this.zip = zip;
    Map<String, String> parts = new HashMap<>();
    for (xml = part("workbook\\d*\\.xml\\.rels"); advanceTo("Relationship", ""); ) {
      parts.put(attribute("Id"), attribute("Target").replaceFirst("^/", ""));
    }
    for (xml = part("workbook\\d*\\.xml"); advanceTo(null, ""); ) {
      if (xml.getLocalName().equals("sheet")) {
        sheets.add(new Sheet(attribute("name"), Pattern.quote(parts.get(attribute("id")))));
      }
      awaitsComputing |= attribute("fullCalcOnLoad").matches("1|true");
      dayZero = attribute("date1904").matches("1|true") ? dayZero.plusDays(1462) : dayZero;
    }
    RowSource.require(!sheets.isEmpty(), UNREADABLE);
    for (xml = part("sharedStrings\\.xml"); advanceTo("si", ""); ) {
      StringBuilder text = new StringBuilder();
      while (advanceTo("t", "si")) {
        text.append(xml.getElementText());
      }
      sharedTexts.add(text.toString());
    }
    Map<String, String> codes = new HashMap<>();
    for (xml = part("styles\\.xml");
        advanceTo(null, "") && !xml.getLocalName().equals("cellXfs"); ) {
      codes.putIfAbsent(attribute("numFmtId"), attribute("formatCode"));
    }
    while (advanceTo("xf", "cellXfs")) {
      String id = attribute("numFmtId");
      String code = codes.getOrDefault(id, "");
      isDateStyle.add(
          code.isEmpty() ? DATE_ID.matcher(id).matches() : DATE_CODE.matcher(code).lookingAt());
    }
    xml = part("");
  }

  @Override
  public @Nullable Line next() throws IOException {
    Line waiting = afterGap;
    afterGap = null;
    try {
      if (waiting != null) {
        return waiting;
      } else if (advanceTo("row", "")) {
        int before = line;
        line =
            attribute("r").isEmpty()
                ? line + 1
                : names.lastKey() + Integer.parseInt(attribute("r"));
        // A workbook leaves out its empty rows. One stands for any number of them.
        afterGap = row();
        return line == before + 1
            ? next()
            : new Line(line - 1, "", Collections.nCopies(width, Cell.EMPTY));
      }
      Sheet sheet = sheets.poll();
      if (sheet == null) {
        return null;
      }
      xml = part(sheet.part());
      RowSource.require(advanceTo(null, "") && !xml.getLocalName().equals("none"), UNREADABLE);
      width = 0;
      names.put(++line, sheet.name());
      return new Line(line, "", null);
    } catch (XMLStreamException | RuntimeException e) {
      throw new IOException(UNREADABLE, e);
    }
  }

  @Override
  public String place(int number) {
    Map.Entry<Integer, String> sheet =
        requireNonNullElse(names.lowerEntry(number), names.firstEntry());
    return "sheet '" + sheet.getValue() + "', row " + (number - sheet.getKey());
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private Line row() throws XMLStreamException {
    List<Cell> cells = new ArrayList<>(Collections.nCopies(width, Cell.EMPTY));
    for (int column = 1; advanceTo("c", "row"); column++) {
      String name = attribute("r");
      // The letters of a name such as AB7 count the columns in base 26.
      int named = name.chars().filter(c -> c >= 'A').reduce(0, (sum, c) -> 26 * sum + c - 'A' + 1);
      column = Objects.checkIndex(named > 0 ? named : column, NumberRows.MAX_CELLS + 1);
      Cell cell = cell(name);
      if (!cell.isEmpty()) {
        cells.addAll(Collections.nCopies(Math.max(0, column - cells.size()), Cell.EMPTY));
        cells.set(column - 1, cell);
      }
    }
    width = cells.size();
    // A row that begins with a comment's mark is a comment, as it is in a text file.
    return width > 0 && cells.get(0).text().startsWith("# ")
        ? new Line(line, String.join(",", cells.stream().map(Cell::text).toList()), null)
        : new Line(line, "", cells);
  }

  private Cell cell(String name) throws XMLStreamException {
    String type = attribute("t");
    int style = Integer.parseInt("0" + attribute("s"));
    boolean formula = false;
    StringBuilder stored = new StringBuilder();
    while (advanceTo(null, "c")) {
      formula |= xml.getLocalName().equals("f");
      if (xml.getLocalName().equals("v") || xml.getLocalName().equals("t")) {
        stored.append(xml.getElementText());
      }
    }
    String value = stored.toString();
    boolean isNumeric = type.isEmpty() || type.equals("n");
    if (formula
        && isNumeric
        && (value.isEmpty() || (awaitsComputing && value.matches("0\\.?0*")))) {
      String remedy = "open the workbook in a spreadsheet, recalculate and save it first";
      return Cell.text(
          "#UNCOMPUTED!",
          "'#UNCOMPUTED!': the formula in " + name + " has no value yet; " + remedy);
    } else if (value.isEmpty()) {
      return Cell.EMPTY;
    } else if (type.equals("d")
        || (isNumeric && style < isDateStyle.size() && isDateStyle.get(style))) {
      String date =
          isNumeric
              ? dayZero.plusSeconds(Math.round(86_400 * Double.parseDouble(value))).toString()
              : value;
      date = date.replaceFirst("T00:00(:00)?Z?$", "").replace('T', ' ');
      return Cell.text(
          date, "cell " + name + " holds the date or time " + date + ", and not a number");
    }
    return Cell.parse(
        switch (type) {
          case "s" -> sharedTexts.get(Integer.parseInt(value)).replaceAll("\\s+", " ").strip();
          case "b" -> String.valueOf(value.equals("1"));
          default -> isNumeric ? value : value.replaceAll("\\s+", " ").strip();
        });
  }

  /** The XML of the file whose name ends so, or {@code <none/>} if the archive lacks it. */
  private XMLStreamReader part(String ending) throws IOException, XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    Pattern pattern = Pattern.compile("(?i)(.*/)?" + ending);
    for (ZipEntry entry : Collections.list(zip.entries())) {
      if (!entry.isDirectory() && pattern.matcher(entry.getName()).matches()) {
        return factory.createXMLStreamReader(zip.getInputStream(entry));
      }
    }
    return factory.createXMLStreamReader(new StringReader("<none/>"));
  }

  /** Moves to the next element of a name, or of any if null. Fails at the end of {@code within}. */
  private boolean advanceTo(@Nullable String name, String within) throws XMLStreamException {
    while (xml.hasNext()) {
      xml.next();
      if (xml.isStartElement() && (name == null || xml.getLocalName().equals(name))) {
        return true;
      } else if (xml.isEndElement() && xml.getLocalName().equals(within)) {
        break;
      }
    }
    return false;
  }

  private String attribute(String name) {
    return requireNonNullElse(xml.getAttributeValue(null, name), "");
  }
}
