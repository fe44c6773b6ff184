/** Quick reading and writing of everyday JSON, for Tickwire's own modules. Not API. */
package dev.tickwire.common.json;
