-- Keeps what Neovim has asked Foretype and the answers, for tests to read.
_G.requests = {}

vim.api.nvim_create_autocmd("LspAttach", {
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client.name ~= "foretype" or client.is_recorded then
      return
    end
    client.is_recorded = true
    local request, notify = client.rpc.request, client.rpc.notify
    function client.rpc.request(method, params, callback, ...)
      local entry = { params = params, line = vim.api.nvim_get_current_line() }
      requests[method] = entry
      return request(method, params, function(failure, result, ...)
        entry.result = vim.deepcopy(result)
        return callback(failure, result, ...)
      end, ...)
    end
    function client.rpc.notify(method, params)
      requests[method] = { params = params }
      return notify(method, params)
    end
  end,
})
