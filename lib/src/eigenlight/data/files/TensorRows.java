package eigenlight.data.files;

import eigenlight.io.HeadedTable;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Tables with one matrix in each row. Their headings, or else the user, say which column is which.
 */
final class TensorRows {
  private final NumberRows file;
  private final Queue<Square> found;
  // The user's list of columns, which is empty if there is none.
  private final List<String> given;
  private @Nullable HeadedTable table;
  private int[][] columns = {};
  private int id;
  private boolean headed;
  // Whether the first matrix had an id, which decides it for all.
  private @Nullable Boolean hasIds;
  // The last text above rows that the user's list describes, which may recur as their headings.
  private @Nullable Row above;
  private @Nullable Row hollow;
  private @Nullable InputException nearMiss;
  private double scale = 1;

  TensorRows(NumberRows file, @Nullable String order, Queue<Square> found) {
    this.file = file;
    this.found = found;
    given =
        order == null
            ? List.of()
            : List.of(lower(order).strip().split(order.contains(",") ? " *, *" : " +", -1));
  }

  /** Whether the rest of the file holds one matrix a row. */
  boolean isActive() {
    return headed || !given.isEmpty();
  }

  boolean isHeaded() {
    return headed;
  }

  /** The error for headings that nearly name a tensor. They may yet name one matrix's columns. */
  @Nullable InputException nearMiss() {
    return nearMiss;
  }

  void scale(double factor) {
    scale = factor;
  }

  /** Refuses the user's list of columns, if there is one, where the file has its own order. */
  void refuseColumns(Row row, String form) {
    if (!given.isEmpty()) {
      throw row.error("--columns cannot change the order that " + form + " gives; leave it out");
    }
  }

  /** Starts a table if a row, or a comment above the first table, names a whole tensor. */
  boolean takesHeadings(Row line) {
    HeadedTable current = table;
    Row row = current == null ? line.uncommented() : current.split(line);
    boolean isData = isActive() && (row.isNumber(Math.max(0, row.size() - 1)) || row.data() > 2);
    if (row.size() < 3 || isData || !row.isText()) {
      return false;
    }
    List<String> headings = HeadedTable.headingsIn(row);
    TensorColumns all = new TensorColumns(headings);
    String problem = all.problem();
    if (all.tensors().isEmpty()) {
      nearMiss = problem == null || isActive() ? nearMiss : row.error(problem);
      return false;
    }
    Row first = file.peek();
    if (first == null || !isFirstRow(first.splitAt(row.delimiter()), headings, line.isComment())) {
      return false;
    }
    HeadedTable under = HeadedTable.under(file, row, headings);
    use(under, tensorIn(under, row));
    headed = true;
    scale = 1;
    return true;
  }

  void add(Row line) {
    HeadedTable current = table != null ? table : tableFrom(line);
    Row row = current == null ? null : current.dataIn(line);
    if (row == null) {
      // With no id, this is how pandas saves a row of NaN.
      boolean isHollow =
          current != null && id < 0 && line.isEmpty() && line.width() >= current.headings().size();
      hollow = hollow == null && isHollow ? line : hollow;
      return;
    } else if (hollow != null) {
      throw hollow.error("every cell of this row is empty");
    }
    hasIds = hasIds != null ? hasIds : id >= 0;
    Square square = new Square(columns.length, row, !hasIds ? null : id < 0 ? "" : row.cell(id));
    for (int i = 0; i < columns.length; i++) {
      for (int j = 0; j < columns.length; j++) {
        if (columns[i][j] >= 0) {
          square.read(i, j, row, columns[i][j], scale);
        }
      }
    }
    found.add(square);
  }

  /** A row that starts with one of the headings is a labelled row of a single matrix. */
  private boolean isFirstRow(Row first, List<String> headings, boolean underComment) {
    if (underComment) {
      return (!first.isText() && first.size() == headings.size()) || Printouts.scale(first) != null;
    }
    boolean repeatsHeading = headings.contains(first.cell(0)) && !HeadedTable.isId(first.cell(0));
    return !(repeatsHeading && first.isWord(0) && first.data() > 0);
  }

  /** The one tensor that the headings hold, or that the user's list picks from them. */
  private int[][] tensorIn(HeadedTable under, Row top) {
    List<String> chosen = under.headings().stream().map(h -> isChosen(h) ? h : "").toList();
    TensorColumns named = new TensorColumns(chosen);
    if (named.tensors().size() > 1) {
      throw top.error("these headings hold several tensors; list those of one with --columns");
    } else if (named.tensors().isEmpty()) {
      refuseColumns(top, "this row of headings");
      throw under.error("the elements differ in unit");
    }
    return named.tensors().get(0);
  }

  // A row of units adds to a heading, so the user may name it with or without its unit.
  private boolean isChosen(String heading) {
    String name = lower(heading);
    return given.isEmpty()
        || given.contains(name)
        || given.contains(name.replaceFirst(" \\(.*", ""));
  }

  /** Lays the user's list over the first row of numbers. Returns null for a line above that. */
  private @Nullable HeadedTable tableFrom(Row first) {
    if (first.isEmpty() || (first.isText() && first.data() < 3) || isNumbered(first)) {
      above = first.isEmpty() ? above : first;
      return null;
    }
    List<String> names = new ArrayList<>(given);
    String packing = given.get(given.size() - 1);
    if (TensorColumns.PACKINGS.contains(packing)) {
      names.remove(packing);
      if (names.isEmpty() && first.isWord(0)) {
        names.add("id");
      }
      int count = first.size() - names.size();
      names.addAll(TensorColumns.headingsOf(packing, count));
      if (count < 3 || names.size() != first.size()) {
        String advice = "; if the first is an id, give --columns id," + packing;
        throw first.error(count + " numbers make no '" + packing + "' matrix" + advice);
      }
    }
    TensorColumns listed = new TensorColumns(names);
    if (listed.tensors().size() != 1) {
      throw first.error(
          "--columns must be upper, lower, voigt, full or a list such as id,xx,yy,zz,xy,xz,yz"
              + (listed.problem() == null ? "" : ": " + listed.problem()));
    }
    Row top = above != null && above.delimiter() == first.delimiter() ? above : first;
    use(new HeadedTable(file, top, names), listed.tensors().get(0));
    return table;
  }

  private void use(HeadedTable next, int[][] elements) {
    String shear = next.headings().get(Math.max(elements[0][1], elements[1][0]));
    if (TensorColumns.isEngineeringStrain(shear, next.headings())) {
      String cause = "' is an engineering shear strain, which is twice the tensor's element; ";
      throw next.error(
          "'" + shear + cause + "halve the shears, and use headings such as exx and exy");
    }
    table = next;
    columns = elements;
    int[] held = Arrays.stream(elements).flatMapToInt(Arrays::stream).sorted().toArray();
    id = next.findIds(at -> Arrays.binarySearch(held, at) >= 0);
    hollow = null;
  }

  /** Whether a row is the headings 0, 1, 2 … that pandas gives to columns with no names. */
  private static boolean isNumbered(Row row) {
    for (int at = row.start(); at < row.size(); at++) {
      if (!row.cell(at).equals(Integer.toString(at - row.start()))) {
        return false;
      }
    }
    if (row.start() == 0) {
      throw row.error(
          "0, 1, 2 … may be headings or a matrix; delete the row, or write its first cell as 0.0");
    }
    return true;
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
