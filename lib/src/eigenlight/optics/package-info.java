
/** Layers, networks, encodings and the vectorised engine that differentiates them. */
package eigenlight.optics;
