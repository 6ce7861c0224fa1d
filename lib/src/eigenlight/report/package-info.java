
/** Tables, figures and the output folder. */
package eigenlight.report;
