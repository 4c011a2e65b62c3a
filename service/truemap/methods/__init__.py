"""The projection methods. Each module or folder has one, which `contract.methods` lists."""
