
/** Qontrol and SCPI clients, their emulators and the bench file. */
package eigenlight.instruments;
