// For a test that runs the source, where the modules that the built package loads on first use cannot be required.
process.env.ANYGL_KERNELS = 'wasm';
delete process.env.ANYGL_DEBUG_KERNELS;
