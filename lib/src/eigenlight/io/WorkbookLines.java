package eigenlight.io;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/**
 * Every sheet of an .xlsx workbook, as the CSV that it would be saved as, with a blank line after
 * each. A formula gives the value that the spreadsheet last computed, and nothing is run.
 */
final class WorkbookLines implements Lines {
  private static final int MAX_BYTES = 128 << 20;
  private static final String UNREADABLE =
      "it is a zip archive but no readable .xlsx workbook; unpack it, or save it as CSV";

  private final ReadableWorkbook workbook;
  private final Iterator<Sheet> sheets;
  // Each sheet's name, under the number of lines that came before it.
  private final NavigableMap<Integer, String> names = new TreeMap<>();
  private Iterator<Row> rows = Collections.emptyIterator();
  private @Nullable Row waiting;
  private int line;
  private int width;

  private WorkbookLines(ReadableWorkbook workbook) {
    this.workbook = workbook;
    sheets = workbook.getSheets().iterator();
  }

  static Lines open(InputStream in) throws IOException {
    byte[] bytes;
    try (in) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw new IOException("a workbook may have at most 128 MB; save it as CSV");
    }
    try {
      return new WorkbookLines(new ReadableWorkbook(new ByteArrayInputStream(bytes)));
    } catch (IOException | RuntimeException e) {
      throw new IOException(UNREADABLE, e);
    }
  }

  @Override
  public @Nullable String next() throws IOException {
    // The library reports a damaged sheet by several unchecked exceptions.
    try {
      while (waiting == null && !rows.hasNext()) {
        if (!sheets.hasNext()) {
          return null;
        }
        Sheet sheet = sheets.next();
        rows = sheet.openStream().iterator();
        width = 0;
        if (line > 0) {
          names.put(++line, sheet.getName());
          return "";
        }
        names.put(0, sheet.getName());
      }
      Row row = waiting != null ? waiting : rows.next();
      // A workbook leaves out its empty rows.
      waiting = row.getRowNum() > ++line - names.lastKey() ? row : null;
      return waiting != null ? ",".repeat(Math.max(0, width - 1)) : csv(row);
    } catch (RuntimeException e) {
      throw new IOException(UNREADABLE, e);
    }
  }

  @Override
  public String place(int at) {
    Map.Entry<Integer, String> sheet = names.lowerEntry(at);
    return sheet == null
        ? "row " + at
        : "sheet '" + sheet.getValue() + "', row " + (at - sheet.getKey());
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }

  private String csv(Row row) {
    width = Math.max(width, row.getCellCount());
    StringJoiner cells = new StringJoiner(",");
    for (int i = 0; i < width; i++) {
      cells.add(i < row.getCellCount() ? csv(row.getCell(i)) : "");
    }
    // A row that begins with a comment's mark is a comment, as it is in a text file.
    return cells.toString().replaceFirst("^\"(# [^\"]*)\"", "$1");
  }

  private static String csv(@Nullable Cell cell) {
    if (cell == null) {
      return "";
    }
    if (cell.getValue() instanceof BigDecimal number) {
      return number.toString();
    }
    String text = cell.getText().replaceAll("\\s+", " ");
    if (text.isEmpty()) {
      // A formula that was never computed holds no value, which is not the same as an empty cell.
      return cell.getFormula() == null || cell.getValue() != null ? "" : "#UNCOMPUTED!";
    }
    return '"' + text.replace("\"", "\"\"") + '"';
  }
}
