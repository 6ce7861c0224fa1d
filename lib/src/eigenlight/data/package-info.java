
/** Matrix families, datasets, eigenvalue labels, accuracy rules and matrix files. */
package eigenlight.data;
