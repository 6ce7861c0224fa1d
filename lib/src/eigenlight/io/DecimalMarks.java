package eigenlight.io;

import org.jspecify.annotations.Nullable;

/** Checks that a file leaves no doubt whether it has decimal points or decimal commas. */
final class DecimalMarks {
  // The first number that used each as its decimal mark, and the first that may group thousands.
  private @Nullable String point;
  private @Nullable String comma;
  private @Nullable String unsure;
  private boolean settled;

  /** Notes how a real number was written. */
  void note(Cell cell, NumberRows.Row row) {
    String number = cell.written();
    if (number == null || cell.kind() != Cell.Kind.REAL) {
      return;
    }
    int mark = Math.max(number.lastIndexOf('.'), number.lastIndexOf(','));
    if (mark < 0) {
      return;
    }
    boolean grouped = number.indexOf(number.charAt(mark)) < mark;
    boolean isPoint = (number.charAt(mark) == '.') != grouped;
    if (settled && (isPoint ? point : comma) != null) {
      return;
    }
    String where = row.place() + ": '" + number + "'";
    point = isPoint && point == null ? where : point;
    comma = !isPoint && comma == null ? where : comma;
    // Semicolons go with decimal commas, and every other delimiter with decimal points.
    if (isPoint != (row.delimiter() == ';') || !number.matches("[-+]?[1-9]\\d{0,2}[.,]\\d{3}")) {
      settled = true;
    } else if (unsure == null) {
      unsure = where;
    }
  }

  /** Why the file's numbers cannot be trusted, or null if they can. */
  @Nullable String doubt() {
    if (point != null && comma != null) {
      return comma + " has a decimal comma, but " + point + " a point; use one, and no grouping";
    }
    if (unsure != null && !settled) {
      return unsure + " may have a decimal or a thousands mark; drop the mark, or add a last 0";
    }
    return null;
  }
}
